"""Properties of the elements, from mendeleev."""

from functools import cache

import pandas as pd

PROPERTIES = (
    "electronegativity",
    "ionisation_energy",
    "radius",
    "group",
    "period",
    "melting_point",
)
_GROUP_OF_F_BLOCK = 3


@cache
def element_table() -> pd.DataFrame:
    """One row a symbol: `PROPERTIES`, further properties, `number` and `radioactive`."""
    from mendeleev.fetch import fetch_table

    elements = fetch_table("elements").set_index("atomic_number")
    ionisation = fetch_table("ionizationenergies").query("ion_charge == 0")
    transitions = fetch_table("phasetransitions").groupby("atomic_number")
    table = pd.DataFrame(
        {
            "electronegativity": elements["en_pauling"],
            "ionisation_energy": ionisation.groupby("atomic_number")["ionization_energy"].first(),
            "radius": elements["covalent_radius_pyykko"],
            "group": elements["group_id"].fillna(_GROUP_OF_F_BLOCK),
            "period": elements["period"],
            "melting_point": transitions["melting_point"].max(),
            "heat_of_formation": elements["heat_of_formation"],
            "electron_affinity": elements["electron_affinity"],
            "polarisability": elements["dipole_polarizability"],
            "pettifor_number": elements["pettifor_number"],
        },
        index=elements.index,
        dtype=float,
    )
    # The gaps are noble gases and a few lanthanides, whose neighbours are a fair guess.
    table = table.sort_index().interpolate(limit_direction="both")
    table = table.assign(number=table.index, radioactive=elements["is_radioactive"].astype(bool))
    return table.set_index(elements["symbol"].reindex(table.index))
