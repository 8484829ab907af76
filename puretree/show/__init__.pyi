from .curves import impurity_curves as impurity_curves
from .curves import score_curve as score_curve
from .explanation import Explanation as Explanation
from .notebook import to_html as to_html
from .text import to_text as to_text
