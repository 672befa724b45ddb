from .outlines import DEFAULT_RECIPE as DEFAULT_RECIPE
from .outlines import RECIPE_OUTLINES as RECIPE_OUTLINES
from .outlines import rough_duration as rough_duration
from .recipes import Recipe as Recipe
from .recipes import recipe_named as recipe_named
