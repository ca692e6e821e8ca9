"""The countries and states that follow a place's name, as in "Portland, Maine".

A region is a uint32: flags for the zones that it lies in, and above them the code of one division
of those, or 0. Regions are stored, so flags and codes keep their meaning.

The countries of Europe, Asia and Africa are not divisions: towns there have changed country, and
"Strasbourg, Germany" is "Strasbourg, France".
"""

from collections.abc import Iterator

ZONE_BITS = 9
US, CANADA, LATIN_AMERICA, AUSTRALIA, PACIFIC, ISLES, EUROPE, ASIA, AFRICA = (
    1 << bit for bit in range(ZONE_BITS)
)
ANYWHERE = (1 << ZONE_BITS) - 1

# Each division's code, and its names.
_DIVISIONS = {
    US: """AL Alabama/Ala, AK Alaska, AZ Arizona/Ariz, AR Arkansas/Ark, CA California/Calif,
        CO Colorado/Colo, CT Connecticut/Conn, DE Delaware, DC D.C/District of Columbia,
        FL Florida/Fla, HI Hawaii, ID Idaho, IL Illinois/Ill, IN Indiana, IA Iowa, KS Kansas/Kan,
        KY Kentucky, LA Louisiana, ME Maine, MD Maryland, MA Massachusetts/Mass, MI Michigan/Mich,
        MN Minnesota/Minn, MS Mississippi, MO Missouri, MT Montana/Mont, NE Nebraska/Neb,
        NV Nevada/Nev, NH New Hampshire/N.H, NJ New Jersey/N.J, NM New Mexico/N.M, NY New York/N.Y,
        NC North Carolina/N.C, ND North Dakota/N.D, OH Ohio, OK Oklahoma/Okla, OR Oregon/Ore,
        PA Pennsylvania, RI Rhode Island/R.I, SC South Carolina/S.C, SD South Dakota/S.D,
        TN Tennessee/Tenn, TX Texas/Tex, UT Utah, VT Vermont, VA Virginia, WA Washington/Wash,
        WV West Virginia/W.Va, WI Wisconsin/Wis, WY Wyoming/Wyo""",
    US | EUROPE | ASIA: "GA Georgia",
    US | LATIN_AMERICA: "PR Puerto Rico",
    CANADA: """AB Alberta, BC British Columbia/B.C, MB Manitoba, NB New Brunswick, NS Nova Scotia,
        NL Newfoundland/Newfoundland and Labrador, ON Ontario/Ont, PE Prince Edward Island,
        QC Quebec/Québec, SK Saskatchewan, YT Yukon""",
    AUSTRALIA: """NSW New South Wales, QLD Queensland, SA South Australia, TAS Tasmania,
        NT Northern Territory, VIC Victoria, WA Western Australia""",
    ISLES: "ENG England, SCT Scotland, WLS Wales, IRL Ireland/Northern Ireland",
    LATIN_AMERICA: """ARG Argentina, BOL Bolivia, BRA Brazil, CHL Chile, COL Colombia, CUB Cuba,
        CRI Costa Rica, DOM Dominican Republic, ECU Ecuador, SLV El Salvador, GTM Guatemala,
        GUY Guyana, HTI Haiti, HND Honduras, JAM Jamaica, MEX Mexico/México, NIC Nicaragua,
        PAN Panama, PRY Paraguay, PER Peru, URY Uruguay, VEN Venezuela""",
}
_WHOLE = {
    US: "United States/United States of America/USA/US/U.S/U.S.A",
    CANADA: "Canada",
    AUSTRALIA: "Australia",
    PACIFIC: "New Zealand/Fiji/Samoa/Tonga/Papua New Guinea",
    ISLES: "United Kingdom/UK/U.K/Great Britain/Britain",
    ISLES | EUROPE: "Europe",
    EUROPE: """Albania/Austria/Belarus/Belgium/Bosnia and Herzegovina/Bulgaria/Croatia/
        Czech Republic/Czechia/Czechoslovakia/Denmark/Estonia/Finland/France/Germany/Greece/Hungary/
        Iceland/Italy/Latvia/Lithuania/Luxembourg/Malta/Moldova/Montenegro/Netherlands/
        North Macedonia/Norway/Poland/Portugal/Romania/Serbia/Slovakia/Slovenia/Spain/Sweden/
        Switzerland/Ukraine/West Germany/Yugoslavia""",
    EUROPE | ASIA: "Armenia/Azerbaijan/Cyprus/Kazakhstan/Russia/Soviet Union/Turkey/USSR",
    ASIA: """Afghanistan/Asia/Bahrain/Bangladesh/Burma/Cambodia/China/India/Indonesia/Iran/Iraq/
        Israel/Japan/Jordan/Korea/Kuwait/Laos/Lebanon/Malaysia/Mongolia/Myanmar/Nepal/North Korea/
        Oman/Pakistan/Palestine/Philippines/Qatar/Saudi Arabia/Singapore/South Korea/Sri Lanka/
        Syria/Taiwan/Thailand/United Arab Emirates/Uzbekistan/Vietnam/Yemen""",
    ASIA | AFRICA: "Egypt",
    AFRICA: """Africa/Algeria/Angola/Botswana/Cameroon/Ethiopia/Ghana/Kenya/Liberia/Libya/
        Madagascar/Malawi/Mali/Morocco/Mozambique/Namibia/Nigeria/Rwanda/Senegal/Sierra Leone/
        Somalia/South Africa/Sudan/Tanzania/Tunisia/Uganda/Zambia/Zimbabwe""",
}
# Postal codes stand for their divisions, but these are also countries' or other states' codes.
_POSTAL = US | CANADA | AUSTRALIA
_SHARED_CODES = """AL AR AZ BC CA CO CT DE GA ID IL IN KY LA MA MD ME MI MN MO MS MT NC NE NH NL NT
    PA PE PR SA SC SD SK TN UT VA VT WA"""


def regions() -> Iterator[tuple[str, int]]:
    """Each name, with its region."""
    for zones, names in _WHOLE.items():
        yield from ((name.strip(), zones) for name in names.split("/"))
    for zones, divisions in _DIVISIONS.items():
        for code, names in (division.split(maxsplit=1) for division in divisions.split(",")):
            division = int(code, 36) << ZONE_BITS
            yield from ((name, division | zones) for name in names.split("/"))
            if zones & _POSTAL:
                yield code, division | (ANYWHERE if code in _SHARED_CODES.split() else zones)
