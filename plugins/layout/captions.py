"""Whether a text reads as the name of a field, as captions and a form's labels do, or as a value."""

import re
from functools import lru_cache

from .words import bare, is_caption, is_measure

_LONGEST_NAME = 40  # characters
_MOST_WORDS = 5
# The nouns that names of fields end in, or have before a preposition: "Unit of measure".
_NOUNS = (
    "name|title|no|number|id|code|ref|serial|date|time|period|year|month|week|day|deadline|duration|phase"
    "|stage|step|item|category|class|type|kind|level|tier|grade|rank|group|section|part|module|element"
    "|dimension|aspect|field|area|location|place|site|address|unit|department|dept|team|post|position|role"
    "|person|owner|applicant|candidate|employee|customer|client|supplier|vendor|manufacturer|contact|phone"
    "|email|author|reviewer|assessor|inspector|auditor|executor|company|enterprise|project|product|model"
    "|account|subject|topic|task|activity|operation|action|work|content|summary|purpose|reason|objective"
    "|goal|target|indicator|index|criteria|standard|requirement|question|method|measure|basis|source|nature"
    "|status|result|rating|mark|share|rate|frequency|authority|responsibility|deliverable|evidence|remark"
    "|comment|label|meaning|definition|explanation"
    "|specification|version|description|amount|value|score|point|quantity|price|cost|total"
)
_NAME = re.compile(
    rf"(?:^|[ -])(?:{_NOUNS})s?(?: (?:of|in|for|per|to|at|or|and) .*| \w+ed(?: for)?)?$|ed (?:by|on)$"
    r"|(?:名称|姓名|[序编代型证]号|[代编]码|日期|时间|年度|[期年]限|状态|阶段|步骤|项目|[类级性]别|类型|等级|指标|内容"
    r"|要[求点]|标准|单位|部[门位]|[岗职]位|职务|人|地[址点]|电话|结果|措施|[得扣评]分|分值|排名|[金名]额|数量"
    r"|备注|方[式法]|版本|材料|文件|业绩|经历|学[历科]|专业|年月|教师|班级|课题)$"
)
_FILLED_IN = re.compile(r"([^\W\d][^:：\n]{0,39})(?::\s+|：\s*|(?<=[\u3400-\u9fff]):)\S")
_QUALIFIER = re.compile(r"of wh\w+|less|add|plus|minus|including|memo|其中|[加减]")


@lru_cache(maxsize=4096)
def names_field(label: str) -> bool:
    text = bare(label) if len(label) <= 2 * _LONGEST_NAME else ""
    if len(text) > _LONGEST_NAME or len(text.split()) > _MOST_WORDS:
        return False
    return bool(_NAME.search(text)) or is_caption(text) or is_measure(text)


def field_in(text: str) -> str:
    """The label of a cell that holds its value too, "inspector" in "Inspector: Guo Shan"; else ""."""
    match = _FILLED_IN.match(text)
    label = bare(match[1]) if match else ""
    return "" if _QUALIFIER.fullmatch(label) else label
