# install.sh puts this in the students' environment and in the staff's.
import sys
from pathlib import Path

c = get_config()

c.Exchange.root = str(Path(sys.prefix).parent / "exchange")
