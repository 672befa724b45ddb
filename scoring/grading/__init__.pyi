from .classroom import Classroom as Classroom
from .names import without_name as without_name
