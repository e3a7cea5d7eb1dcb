"""The signs and codes by which sheets name a currency."""

SIGNS = "$€£¥₹₩₽₺₪₫฿₦₱"
CODES = (
    "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|HKD|SGD|KRW"
    "|RUB|TRY|ILS|VND|THB|NGN|PHP|TWD|AED|SAR|IDR|MYR|RON"
)
# A sign that several currencies share stands for the one that most often goes without a code.
_SPELLINGS = (
    "USD $ us$ dollar dollars, EUR € euro euros, GBP £, JPY ¥ 円 yen, CNY rmb 元 yuan, INR ₹ rs, KRW ₩, "
    "RUB ₽, TRY ₺, ILS ₪, VND ₫, THB ฿, NGN ₦, PHP ₱, CHF fr, PLN zł, CZK kč, CAD c$ ca$, AUD a$ au$, "
    "NZD nz$, HKD hk$, TWD nt$, SGD s$, BRL r$, cents ¢ cent, kr"
)
_CURRENCIES = {code.lower(): code for code in CODES.split("|")} | {
    spelling.lower(): spellings.split()[0]
    for spellings in _SPELLINGS.split(", ")
    for spelling in spellings.split()
}


def currency_of(unit: str) -> str:
    """One name for a currency however it is spelled, so "USD" for "$"; "" for any other text.

    Cents count as a currency of their own, since they do not add to dollars either.
    """
    return _CURRENCIES.get(unit.strip().lower().removesuffix("."), "")
