"""SmolVLM in llama.cpp's format: one file for the language model, and one for the vision part."""

import json

import gguf
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from transformers import AutoConfig, AutoTokenizer

_TEMPLATE = (
    "<|im_start|>{% for m in messages %}{{ m['role'] | capitalize }}: {{ m['content'] }}"
    "<end_of_utterance>\n{% endfor %}{% if add_generation_prompt %}Assistant:{% endif %}"
)


def _tensors(name):
    stored = load_file(hf_hub_download(name, "model.safetensors"))
    return [(key, tensor.float()) for key, tensor in stored.items()]


def _is_vision(key):
    return "vision_model" in key or "connector" in key


def _save(writer):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert_language(name, path):
    config, tokenizer = (
        AutoConfig.from_pretrained(name).text_config,
        AutoTokenizer.from_pretrained(name),
    )
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])

    kinds = dict.fromkeys(tokenizer.added_tokens_decoder, gguf.TokenType.CONTROL)
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokenizer.convert_ids_to_tokens(list(range(config.vocab_size))))
    writer.add_token_types([kinds.get(n, gguf.TokenType.NORMAL) for n in range(config.vocab_size)])
    writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_eos_token_id(tokenizer.convert_tokens_to_ids("<end_of_utterance>"))
    writer.add_add_bos_token(False)
    writer.add_chat_template(_TEMPLATE)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for key, tensor in _tensors(name):
        if _is_vision(key):
            continue
        if "q_proj" in key or "k_proj" in key:  # llama.cpp rotates neighbours, not halves
            halves = tensor.reshape(-1, 2, config.head_dim // 2, tensor.shape[1])
            tensor = halves.transpose(1, 2).reshape(tensor.shape)
        own = names.get_name(key.replace("text_model.", ""), try_suffixes=(".weight",))
        writer.add_tensor(own, tensor.numpy())
    _save(writer)


def convert_vision(name, path):
    config = AutoConfig.from_pretrained(name)
    vision = config.vision_config
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projector_scale_factor(config.scale_factor)
    writer.add_vision_projection_dim(config.text_config.hidden_size)
    writer.add_vision_image_size(vision.image_size)
    writer.add_vision_preproc_image_size(vision.image_size)
    writer.add_vision_patch_size(vision.patch_size)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    writer.add_vision_block_count(vision.num_hidden_layers)
    writer.add_vision_embedding_length(vision.hidden_size)
    writer.add_vision_feed_forward_length(vision.intermediate_size)
    writer.add_vision_head_count(vision.num_attention_heads)
    writer.add_vision_attention_layernorm_eps(vision.layer_norm_eps)
    writer.add_vision_use_gelu(True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision.num_hidden_layers)
    for key, tensor in _tensors(name):
        if _is_vision(key):
            own = names.get_name(key, try_suffixes=(".weight", ".bias"))
            writer.add_tensor(own, tensor.numpy())
    _save(writer)
