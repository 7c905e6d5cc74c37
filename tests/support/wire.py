"""The three model APIs, as far as the hosts use them. An answer is a text, or a call: (name, arguments, namespace)."""

import json


def _named_events(*events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


class ChatCompletions:
    """pi."""

    def shell(self, command):
        return "bash", {"command": command}

    def write(self, path, content):
        return "write", {"path": path, "content": content}

    def is_turn(self, body):
        return bool(body.get("tools"))

    def instructions(self, body):
        return body["messages"][0]

    def tool_results(self, body):
        return [message["content"] for message in body["messages"] if message["role"] == "tool"]

    def stream(self, body, answer, tokens, number):
        if isinstance(answer, str):
            delta, reason = {"content": answer}, "stop"
        else:
            function = {"name": answer[0], "arguments": json.dumps(answer[1])}
            delta = {"tool_calls": [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]}
            reason = "tool_calls"
        usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
        chunks = [
            {"choices": [{"index": 0, "delta": {"role": "assistant"} | delta}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage},
        ]
        return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


class Messages:
    """Claude Code."""

    def shell(self, command):
        return "Bash", {"command": command}

    def write(self, path, content):
        return "Write", {"file_path": path, "content": content}

    def is_turn(self, body):
        return bool(body.get("tools"))

    def instructions(self, body):
        return [message for message in body["messages"] if message["role"] == "user"][-1:]

    def tool_results(self, body):
        lists = [message["content"] for message in body["messages"] if isinstance(message["content"], list)]
        return [block.get("content") for blocks in lists for block in blocks if block["type"] == "tool_result"]

    def stream(self, body, answer, tokens, number):
        if isinstance(answer, str):
            block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
        else:
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": answer[0], "input": {}}
            delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(answer[1])}, "tool_use"
        usage = {"input_tokens": tokens, "output_tokens": 1}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": body["model"], "content": []}
        return _named_events(
            {"type": "message_start", "message": message | {"stop_reason": None, "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 1}},
            {"type": "message_stop"},
        )


class Responses:
    """Codex, whose current models call every tool from a script."""

    def shell(self, command):
        return "exec_command", {"cmd": command}

    def write(self, path, content):
        added = "".join(f"+{line}\n" for line in content.splitlines())
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"

    def is_turn(self, body):
        return "format" not in body.get("text", {})  # Every request has tools; titles and judges ask for a schema.

    def instructions(self, body):
        return body["input"][-1]

    def tool_results(self, body):
        return [item["output"] for item in body["input"] if item.get("type", "").endswith("call_output")]

    def stream(self, body, answer, tokens, number):
        if self.instructions(body).get("type") == "compaction_trigger":  # OpenAI's servers compact by themselves.
            item = {"type": "compaction", "encrypted_content": answer}
        elif isinstance(answer, str):
            content = [{"type": "output_text", "text": answer}]
            item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}
        else:
            item = self._call(*answer) | {"call_id": f"call_{number}"}
        usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
        return _named_events(
            {"type": "response.created", "response": {"id": f"resp_{number}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
        )

    def _call(self, name, arguments, namespace):
        if namespace:
            return {"type": "function_call", "namespace": namespace, "name": name, "arguments": json.dumps(arguments)}
        script = f"text(await tools.{name}({json.dumps(arguments)}))"
        return {"type": "custom_tool_call", "name": "exec", "input": script}


APIS = {"/v1/chat/completions": ChatCompletions(), "/v1/messages": Messages(), "/v1/responses": Responses()}
