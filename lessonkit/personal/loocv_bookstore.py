from lessonkit.personal import Dice, Numbers, personal

# How far five consecutive class sizes sell above or below a trend. With these, and any whole-number
# trend, every round comes out exactly in two decimal places, and no two summaries coincide.
SCATTERS = (
    (-1, -1, 2, 0, 1),
    (-3, 1, 3, -1, 0),
    (-1, -2, 3, -2, -1),
    (-2, 2, 1, -1, -1),
    (-3, 2, -1, 0, 0),
    (-3, -2, 3, -1, -1),
    (-2, 0, 0, 1, 0),
    (-2, 1, 0, 1, -2),
    (-3, 0, 2, 1, -1),
    (-1, 1, 3, -2, 0),
    (-2, 3, 2, -3, 0),
    (-2, 2, -1, 3, 0),
    (-2, 2, 2, -3, 2),
    (-1, 3, 0, -3, 1),
    (-2, 3, -3, 0, -1),
    (-3, 3, 0, -2, 1),
    (-2, 2, -3, 0, 1),
    (-1, -3, 3, -2, 1),
)


@personal("05_loocv_bookstore")
def my_numbers(dice: Dice) -> Numbers:
    while True:
        scatter = dice.choice(SCATTERS)[:: dice.choice((1, -1))]
        sign, smallest = dice.choice((1, -1)), dice.integer(2, 5)
        start, rise = dice.integer(-3, 4), dice.integer(2, 3)
        order = dice.sample(range(5), 5)
        students = [smallest + place for place in order]
        books = [start + rise * (smallest + place) + sign * scatter[place] for place in order]
        if min(books) >= 2:
            return Numbers(students=students, books=books)
