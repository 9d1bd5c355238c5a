from hashlife.cli import main

if __name__ == "__main__":
    try:
        main()
    finally:
        # If Ctrl-C struck inside an `exec`, as in making a dataclass, Python would take it for
        # unhandled and kill itself, until another `exec` ends well.
        exec("")
