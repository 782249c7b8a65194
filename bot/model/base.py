"""The base model, which is too large to ship: finding it on this machine, and fetching it."""

import hashlib
from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from core.refusal import Refusal, require

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
SHA256 = {
    TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}
"""What we trained fits these files and no others."""


def find(folder: Path | None) -> Path | None:
    """The folder that holds the base model whole: the one given, or else the one in Hugging Face's cache."""
    if folder is None:
        # This is the cache's documented layout. The library's own look-up would import its HTTP client.
        folder = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION)
    return folder if all(_is_whole(folder / name) for name in SHA256) else None


def download(folder: Path | None) -> Path:
    """Download the base model into `folder` or else the cache, with a progress bar. Returns its folder."""
    for name in SHA256:
        file = _download_file(name, folder)
        require(_is_whole(file), f"{file} arrived damaged. Run `oddsmith fetch-model` again.")
    return file.parent


def _download_file(name: str, folder: Path | None) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        file = hf_hub_download(
            REPOSITORY, name, revision=REVISION, local_dir=folder, force_download=True, token=False
        )
    except Exception as error:  # the library lets through the errors of whichever HTTP client it uses
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise Refusal(
            f"The sentence model could not be fetched ({reason}). "
            "Exact lines work without it. To try again, run `oddsmith fetch-model`."
        ) from None
    return Path(file)


def _is_whole(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == SHA256[file.name]
