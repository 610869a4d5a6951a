from dataclasses import replace

from .rules import TUG, Switches

VERSIONS = (TUG, replace(TUG, version=2, switches=Switches(boots=True)))
