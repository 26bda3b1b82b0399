from contextlib import nullcontext

opened = nullcontext
