from .findings import Finding as Finding
from .findings import Rung as Rung
from .findings import Verdict as Verdict
