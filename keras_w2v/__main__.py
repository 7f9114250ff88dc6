"""`python -m keras_w2v` is the `keras-w2v` command."""

from keras_w2v.cli import main

if __name__ == "__main__":
    main(prog_name="keras-w2v")
