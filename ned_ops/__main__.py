from ned_ops.cli import main

if __name__ == "__main__":
    main(prog_name="ned-ops")
