from .assessment import Assessment as Assessment
from .assessment import Highlight as Highlight
from .assessment import HighlightKind as HighlightKind
from .assessment import ParaphraseVerdict as ParaphraseVerdict
from .assessor import Assessor as Assessor
from .tools import Tools as Tools
from .tools import best_tools as best_tools
