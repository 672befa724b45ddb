from .model import Model as Model
from .results import Explanation as Explanation
from .results import IdeaEvidence as IdeaEvidence
from .results import Scorer as Scorer
from .results import TrainedItem as TrainedItem
