"""Every translation is verified, and no error of the compiler's own passes for a refusal."""

import os

os.environ["CLEW_VERIFY"] = "1"
