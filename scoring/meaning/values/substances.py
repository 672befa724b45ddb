"""The elements, and the formulas of substances that school chemistry calls by name."""

from functools import cache
from math import gcd

_ELEMENTS = """
H hydrogen He helium Li lithium Be beryllium B boron C carbon N nitrogen O oxygen F fluorine Ne neon Na
sodium Mg magnesium Al aluminum Si silicon P phosphorus S sulfur Cl chlorine Ar argon K potassium Ca
calcium Sc scandium Ti titanium V vanadium Cr chromium Mn manganese Fe iron Co cobalt Ni nickel Cu copper
Zn zinc Ga gallium Ge germanium As arsenic Se selenium Br bromine Kr krypton Rb rubidium Sr strontium Ag
silver Cd cadmium Sn tin Sb antimony I iodine Xe xenon Cs cesium Ba barium W tungsten Pt platinum Au gold
Hg mercury Pb lead Bi bismuth Rn radon Ra radium U uranium Pu plutonium
""".split()
SYMBOLS = frozenset(_ELEMENTS[::2]) | frozenset(
    "Y Zr Nb Mo Tc Ru Rh Pd In Te La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er "
    "Tm Yb Lu Hf Ta Re Os Ir Tl Po At Fr Ac Th "
    "Pa Np Am Cm Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og".split()
)
_MOLECULES = {
    "water": "H2O", "carbon dioxide": "CO2", "carbon monoxide": "CO", "methane": "CH4", "ammonia": "NH3",
    "ozone": "O3", "glucose": "C6H12O6", "sulfur dioxide": "SO2", "sulfur trioxide": "SO3", "ethane": "C2H6",
    "nitrogen dioxide": "NO2", "nitrous oxide": "N2O", "hydrogen peroxide": "H2O2", "ethene": "C2H4",
    "hydrochloric acid": "HCl", "hydrogen chloride": "HCl", "sulfuric acid": "H2SO4", "nitric acid": "HNO3",
    "carbonic acid": "H2CO3", "phosphoric acid": "H3PO4", "ethanol": "C2H5OH", "methanol": "CH3OH",
    "ethanoic acid": "CH3COOH", "acetic acid": "CH3COOH", "propane": "C3H8", "butane": "C4H10",
    "silicon dioxide": "SiO2", "hydrogen sulfide": "H2S", "oxygen": "O2", "hydrogen": "H2", "nitrogen": "N2",
    "chlorine": "Cl2", "fluorine": "F2", "bromine": "Br2", "iodine": "I2",
}  # fmt: skip
_CATIONS = {
    1: "lithium Li sodium Na potassium K silver Ag ammonium NH4",
    2: "magnesium Mg calcium Ca barium Ba zinc Zn copper Cu lead Pb",
    3: "aluminum Al",
}
_ANIONS = {
    1: "fluoride F chloride Cl bromide Br iodide I hydroxide OH nitrate NO3 bicarbonate HCO3",
    2: "oxide O sulfide S sulfate SO4 carbonate CO3",
    3: "phosphate PO4 nitride N",
}


@cache
def formulas() -> dict[str, str]:
    """By name, in American spelling."""
    salts = {
        f"{cation} {anion}": _times(positive, minus // gcd(plus, minus))
        + _times(negative, plus // gcd(plus, minus))
        for cation, positive, plus in _ions(_CATIONS)
        for anion, negative, minus in _ions(_ANIONS)
    }
    return dict(zip(_ELEMENTS[1::2], _ELEMENTS[::2], strict=True)) | _MOLECULES | salts


def _ions(table: dict[int, str]) -> list[tuple[str, str, int]]:
    rows = [(row.split(), charge) for charge, row in table.items()]
    return [
        (name, ion, charge) for row, charge in rows for name, ion in zip(row[::2], row[1::2], strict=True)
    ]


def _times(ion: str, count: int) -> str:
    return ion if count == 1 else f"{ion}{count}" if ion in SYMBOLS else f"({ion}){count}"
