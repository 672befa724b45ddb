from .assessment import Assessment as Assessment
from .assessment import Highlight as Highlight
from .assessment import HighlightKind as HighlightKind
from .assessment import ParaphraseVerdict as ParaphraseVerdict
from .assessor import Assessor as Assessor
from .tools import ParaphraseTools as ParaphraseTools
from .tools import best_paraphrase_tools as best_paraphrase_tools
