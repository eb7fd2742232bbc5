"""Turn a SmolLM2 checkpoint's safetensors into an 8-bit GGUF file, without torch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")
WEIGHTS = "model.safetensors"

_ARCHITECTURE = gguf.MODEL_ARCH.LLAMA
_QUANTIZED = gguf.GGMLQuantizationType.Q8_0
_STORED_AS = {name: gguf.GGMLQuantizationType[name] for name in ("BF16", "F16", "F32")}


def is_convertible(folder: Path) -> bool:
    """llama.cpp needs a tokenizer's splitting rules by name, and with the wrong name would misread text in silence."""
    config = _read(folder / "config.json")
    if config.get("model_type") != "llama" or config.get("rope_scaling") or "rope_theta" not in config:
        return False
    steps = (_read(folder / "tokenizer.json").get("pre_tokenizer") or {}).get("pretokenizers", [])
    chats = "chat_template" in _read(folder / "tokenizer_config.json")
    return chats and [step["type"] for step in steps] == ["Digits", "ByteLevel"]


def convert(folder: Path, target: Path) -> None:
    config = _read(folder / "config.json")
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[_ARCHITECTURE])
    _add_shape(writer, config)
    _add_vocabulary(writer, folder, config["vocab_size"])
    for name, weights in _tensors(folder / WEIGHTS, config):
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, _QUANTIZED), raw_dtype=_QUANTIZED)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = _read(folder / "tokenizer.json")
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()} | added
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens[number] for number in range(size)])
    writer.add_token_types([gguf.TokenType.CONTROL if n in added else gguf.TokenType.NORMAL for n in range(size)])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _tensors(path: Path, config: dict[str, Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    names = gguf.get_tensor_name_map(_ARCHITECTURE, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with SafetensorsLocal(path) as tensors:
        for name, tensor in tensors.items():
            layer, _, part = name.rpartition(".")
            weights = gguf.dequantize(tensor.mmap_bytes(), _STORED_AS[tensor.dtype]).reshape(tensor.shape)
            if heads := rotated.get(layer.rpartition(".")[2]):
                # The checkpoint rotates each head's first half with its second, and llama.cpp each row with the next.
                weights = weights.reshape(heads, 2, -1, *tensor.shape[1:]).swapaxes(1, 2).reshape(tensor.shape)
            yield f"{names[layer]}.{part}", weights


def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))
