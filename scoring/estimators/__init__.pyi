from .interface import rough_duration as rough_duration
from .recipes import DEFAULT_RECIPE as DEFAULT_RECIPE
from .recipes import RECIPES as RECIPES
from .recipes import Recipe as Recipe
from .recipes import recipe_named as recipe_named
