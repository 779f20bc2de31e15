"""The small tables that the lessons work by hand."""

from lessonkit.data import Table

SHOPPING = Table(amounts=[2.5, 1, 2], prices=[2, 4, 3])
READINGS = Table(predicted=[40, 50, 65], actual=[45, 50, 60])
CATS = Table(
    age=[25, 30, 19, 5, 80, 70, 65, 28, 42, 39, 12, 55, 13, 45, 22],
    cats=[2, 2, 1, 1, 5, 6, 4, 2, 3, 3, 2, 4, 1, 2, 1],
)
BOOKS5 = Table(students=[5, 3, 7, 6, 4], books=[6, 4, 10, 8, 4])
BOOKS6 = Table(students=[5, 3, 7, 6, 4, 5], books=[6, 4, 10, 8, 4, 7])
LIFE = Table(male=[1, 1, 0, 0], cigarettes=[8, 0, 16, 0], vegetables=[2, 6, 1, 4])
FILMS = Table(budget=[1.2, 0.8, 3.6, 2.2, 4.3, 0.5], revenue=[3.2, 2.6, 1.5, 2.8, 8.9, 1.1])
FOUR_POINTS = Table(x=[1, 2, 3, 4], y=[6, 5, 7, 10])
EXERCISE = Table(x=[1, 2, 3, 4], y=[1, 3, 7, 10])
ENGINES = Table(
    cc=[800, 1000, 1200, 1200, 1200, 1400, 1500, 1800, 2000, 2000, 2400],
    bhp=[60, 90, 80, 100, 75, 90, 120, 160, 140, 170, 180],
)
# Prices are in thousands of dollars.
HOUSES10 = Table(
    sqft=[1400, 1600, 1700, 1875, 1100, 1550, 2350, 2450, 1425, 1700],
    price=[245, 312, 279, 308, 199, 219, 405, 324, 319, 255],
)
PORTLAND4 = Table(
    sqft=[2104, 1416, 1534, 852],
    bedrooms=[5, 3, 3, 2],
    floors=[1, 2, 2, 1],
    age=[45, 40, 30, 36],
    price=[460, 232, 315, 178],
)
TAX = Table(
    refund=[1, 0, 0, 1, 0, 0, 1, 0, 0, 0],
    marital=[
        "single",
        "married",
        "single",
        "married",
        "divorced",
        "married",
        "divorced",
        "single",
        "married",
        "single",
    ],
    income=[125, 100, 70, 120, 95, 60, 220, 85, 75, 90],
    cheat=[0, 0, 0, 0, 1, 0, 0, 1, 0, 1],
)

# Row numbers start at 1.
CATS_SHUFFLED_ROWS = (2, 9, 4, 7, 6, 15, 5, 8, 13, 11, 3, 1, 12, 10, 14)
