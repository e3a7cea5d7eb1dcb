"""Whether a text reads as the name of a field, as captions and a form's labels do, or as a value."""

from functools import lru_cache
from itertools import pairwise

from .words import bare, is_caption, is_measure

_LONGEST_NAME = 40  # characters
_MOST_WORDS = 5
# The nouns that names of fields end in, or have before a preposition: "Unit of measure".
_NOUN_LIST = """
    name title no number id code ref serial date time period year month week day deadline duration phase
    stage step item category class type kind level tier grade rank group section part module element
    dimension aspect field area location place site address unit department dept team post position role
    person owner applicant candidate employee customer client supplier vendor manufacturer contact phone
    email author reviewer assessor inspector auditor executor company enterprise project product model
    account subject topic task activity operation action work content summary purpose reason objective goal
    target indicator index criteria standard requirement question method measure basis source nature status
    result rating mark share rate frequency authority responsibility deliverable evidence remark comment
    label meaning definition explanation specification version description amount value score point quantity
    price cost total
"""
_HAN_LIST = """
    名称 姓名 序号 编号 代号 型号 证号 代码 编码 日期 时间 年度 期限 年限 状态 阶段 步骤 项目 类别
    级别 性别 类型 等级 指标 内容 要求 要点 标准 单位 部门 部位 岗位 职位 职务 人 地址 地点 电话 结果
    措施 得分 扣分 评分 分值 排名 金额 名额 数量 备注 方式 方法 版本 材料 文件 业绩 经历 学历 学科
    专业 年月 教师 班级 课题
"""
_NOUNS, _HAN_ENDINGS = frozenset(_NOUN_LIST.split()), tuple(_HAN_LIST.split())
_LINKS = frozenset(("of", "in", "for", "per", "to", "at", "or", "and"))
_QUALIFIERS = ("of which", "of whom", "less", "add", "plus", "minus", "including", "memo", "其中", "加", "减")


@lru_cache(maxsize=4096)
def names_field(label: str) -> bool:
    text = bare(label) if len(label) <= 2 * _LONGEST_NAME else ""
    words = text.replace("-", " ").split()
    if len(text) > _LONGEST_NAME or not 0 < len(words) <= _MOST_WORDS:
        return False
    if _is_noun(words[-1]) or text.endswith(("ed by", "ed on", *_HAN_ENDINGS)):
        return True
    heads = (word for word, after in pairwise(words) if after in _LINKS or after.endswith("ed"))
    return any(map(_is_noun, heads)) or is_caption(text) or is_measure(text)


def _is_noun(word: str) -> bool:
    return word in _NOUNS or word.removesuffix("s") in _NOUNS


def field_in(text: str) -> str:
    """The label of a cell that holds its value too, "inspector" in "Inspector: Guo Shan"; else ""."""
    label, _, value = text.replace("：", ": ").partition(":")
    if not value.strip() or not label[:1].isalpha() or len(label) > _LONGEST_NAME or "\n" in label:
        return ""
    is_spaced = value[0].isspace() or not label[-1].isascii()  # unlike "Mon 8:30"
    return bare(label) if is_spaced and bare(label) not in _QUALIFIERS else ""
