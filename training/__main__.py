"""`python -m training`: train the model, write it into the package, and measure it."""

import argparse
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save

from bot.model.base import download, find
from bot.model.inputs import Vocabulary
from bot.model.sorter import ADAPTER, Sorter
from training.graph import write_graph
from training.learning import calibrate, learn
from training.messages import hosted, read_messages
from training.network import Network
from training.report import report

parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
parser.add_argument("--passes", type=int, default=9, help="how many times to go through the messages")
parser.add_argument("--rate", type=float, default=9e-4, help="the highest learning rate")
parser.add_argument("--start", type=Path, nargs="+", metavar="ADAPTER", help="go on from the mean of these")
parser.add_argument("--adapter", type=Path, default=ADAPTER, help="the file to write, for a trial")
parser.add_argument("--without", metavar="WRITER", help="train without this writer, and measure on them")
parser.add_argument("--measure", action="store_true", help="only measure the adapter that is there")
arguments = parser.parse_args()

base = find(None) or download(None)
messages = [message for message in read_messages() if message.writer != arguments.without]
held_out = hosted([message for message in messages if message.held_out], Random(0))

if not arguments.measure:
    torch.manual_seed(0)
    network, vocabulary = Network(base), Vocabulary(base)
    if arguments.start:
        network.start_from(arguments.start)
    taught = [message for message in messages if not message.held_out]
    learn(network, vocabulary, taught, arguments.passes, arguments.rate)
    calibrate(network, vocabulary, held_out)
    arguments.adapter.write_bytes(save({name: tensor.half() for name, tensor in network.adapter.items()}))
    write_graph(base)

if arguments.without:
    everyone = hosted(read_messages(), Random(0))
    held_out = [message for message in everyone if message.writer == arguments.without]
report(Sorter(base, arguments.adapter), held_out)
