"""Reading a master, and the form in which students receive it."""
