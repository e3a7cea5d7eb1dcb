import json
import re
import uuid
from importlib.resources import files
from xml.etree import ElementTree

import pytest

from cellcite.addin.running import DEFAULT_PORT
from cellcite.addin.server.app import create_app
from cellcite.addin.server.options import Options
from cellcite.addin.setup.manifest import ADDIN_ID
from cellcite.core.sheets.own_output import is_own_formula

OFFICE = "{http://schemas.microsoft.com/office/"
TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"
ORIGIN = f"https://localhost:{DEFAULT_PORT}"
TEXT = (files("cellcite.manifests") / "cellcite.xml").read_text()
ROOT = ElementTree.fromstring(TEXT)
OVERRIDES = ROOT.find("{*}VersionOverrides")
RESOURCES = {each.get("id"): each.get("DefaultValue") for each in OVERRIDES.iterfind("{*}Resources/*/*")}


def at(path):
    return ROOT.findall(re.sub(r"\b(?=[A-Z])", "{*}", path))


def urls(text):
    values = (each.get("DefaultValue", "") for each in ElementTree.fromstring(text).iter())
    return [value for value in values if "://" in value]


@pytest.mark.parametrize(
    ("path", "children"),
    [
        (
            ".",
            "Id Version ProviderName DefaultLocale DisplayName Description IconUrl HighResolutionIconUrl "
            "Hosts Requirements DefaultSettings Permissions VersionOverrides",
        ),
        ("VersionOverrides", "Hosts Resources"),
        ("VersionOverrides/Hosts/Host", "Runtimes AllFormFactors DesktopFormFactor"),
        (".//AllFormFactors/ExtensionPoint", "Script Page Metadata Namespace"),
        (".//DesktopFormFactor", "FunctionFile ExtensionPoint"),
        (".//OfficeTab/Group", "Label Icon Control"),
        (".//Control", "Label Supertip Icon Action"),
        (".//Resources", "Images Urls ShortStrings LongStrings"),
    ],
)
def test_elements_come_in_the_order_that_office_demands(path, children):
    [element] = at(path)
    assert [child.tag.partition("}")[2] for child in element] == children.split()


def test_namespaces_types_and_requirements():
    assert (ROOT.tag, ROOT.get(TYPE)) == (OFFICE + "appforoffice/1.1}OfficeApp", "TaskPaneApp")
    assert OVERRIDES.tag == OFFICE + "taskpaneappversionoverrides}VersionOverrides"
    assert OVERRIDES.get(TYPE) == "VersionOverridesV1_0"
    assert all(each.tag.startswith(OFFICE + "officeappbasictypes/1.0}") for each in at(".//Resources//*"))
    assert str(uuid.UUID(at("Id")[0].text)) == ADDIN_ID
    assert at("Permissions")[0].text == "ReadWriteDocument"
    sets = {each.get("Name"): each.get("MinVersion") for each in at(".//Set")}
    assert sets == {"SharedRuntime": "1.1", "ExcelApi": "1.13"}


def test_every_resid_is_short_and_names_one_resource_of_its_kind():
    used = {each.get("resid") for each in ROOT.iter()} - {None}
    assert used == set(RESOURCES) and len(RESOURCES) == len(at(".//Resources/*/*"))
    assert max(map(len, used)) <= 32
    for kind, users in {
        "Images": [".//Icon/Image"],
        "Urls": ["VersionOverrides//SourceLocation", ".//Runtime", ".//FunctionFile"],
        "ShortStrings": [".//Label", ".//Title", ".//Namespace"],
        "LongStrings": [".//Supertip/Description"],
    }.items():
        assert {each.get("resid") for path in users for each in at(path)} == {
            each.get("id") for each in at(f".//{kind}/*")
        }


def test_the_pane_and_the_function_share_one_long_lived_runtime():
    [runtime] = at(".//Runtime")
    sharers = at(".//Page/SourceLocation") + at(".//FunctionFile") + at(".//Action/SourceLocation")
    assert [each.get("resid") for each in sharers] == [runtime.get("resid")] * 3
    assert runtime.get("lifetime") == "long"


def test_the_app_serves_every_url_and_each_icon_at_its_size():
    client = create_app(Options()).test_client()
    kinds = {"png": "image/png", "html": "text/html", "js": "text/javascript", "json": "application/json"}
    assert len(set(urls(TEXT))) == 7
    for url in urls(TEXT):
        with client.get(url) as reply:
            assert url.startswith(f"{ORIGIN}/")
            assert (reply.status_code, reply.mimetype) == (200, kinds[url.rpartition(".")[2]])
    for icon in at(".//Icon"):
        assert [image.get("size") for image in icon] == ["16", "32", "80"]
        for image in icon:
            with client.get(RESOURCES[image.get("resid")]) as reply:
                assert int.from_bytes(reply.data[16:20]) == int(image.get("size"))
                assert "no-" not in reply.headers["Cache-Control"]


def test_the_function_is_described_as_the_pane_defines_it():
    [function] = json.loads((files("cellcite.manifests") / "functions.json").read_text())["functions"]
    script = (files("cellcite.addin") / "pane/excel/functions.js").read_text()
    assert f'associate("{function["id"]}"' in script and len(function["id"]) >= 3
    assert is_own_formula(f"={RESOURCES[at('.//Namespace')[0].get('resid')]}.{function['name']}(A1)")
    assert [each["dimensionality"] for each in function["parameters"]] == ["scalar", "matrix"]
    # Addresses are passed only to a function that gives a matrix, and one that streams cannot be cancelled.
    assert function["result"]["dimensionality"] == "matrix"
    assert function["options"] == {"cancelable": True, "requiresParameterAddresses": True}


@pytest.mark.parametrize(
    ("words", "origin", "same_id"),
    [
        ([], ORIGIN, True),
        (["--port", 8443], "https://localhost:8443", True),
        (["--public-url", "https://Cellcite.example.com/"], "https://cellcite.example.com", False),
    ],
)
def test_the_command_prints_a_manifest_for_another_address(cellcite, words, origin, same_id):
    printed = cellcite("manifest", *words).out
    assert urls(printed) == [url.replace(ORIGIN, origin) for url in urls(TEXT)]
    assert (ADDIN_ID in printed) == same_id and printed == cellcite("manifest", *words).out


@pytest.mark.parametrize(
    "url",
    [
        "",
        "http://a.example",
        "https://a.example/x",
        'https://a"/><x y="',
        "https://u:p@a.example",
        "https://a:99999",
    ],
)
def test_an_address_that_is_no_https_origin_is_refused(cellcite, url):
    done = cellcite("manifest", "--public-url", url)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
