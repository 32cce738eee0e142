"""Runs a client against a scripted model on loopback. It is started inside a network namespace of its own.

Usage: model.py JOB.json, where the job has the client's `command` and `env`, the tool calls that the model makes as
`steps`, and the file `log` that gets every request which offered tools.
"""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8123


def chat_completion(step, number):
    delta = {"role": "assistant", "content": "Done."}
    if step:
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        delta = {"tool_calls": [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]}
    chunk = {"id": f"r{number}", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    return [
        chunk | {"choices": [{"index": 0, "delta": delta}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if step else "stop"}]},
        "[DONE]",
    ]


def response(step, number):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if step and isinstance(step[1], str):
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": step[0], "input": step[1]}
    elif step:
        item = {"type": "function_call", "call_id": f"call_{number}", "name": step[0], "arguments": json.dumps(step[1])}
    return [
        {"type": "response.created", "response": {"id": f"r{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{number}"}},
    ]


def generated_content(step, number):
    part = {"functionCall": {"name": step[0], "args": step[1]}} if step else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def serve(steps, requests):
    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            step = None
            if request.get("tools"):  # a request for a title or a summary does not use up a step
                requests.append(request)
                step = steps.pop(0) if steps else None
            speak = chat_completion if "completions" in self.path else response
            events = (generated_content if "/models/" in self.path else speak)(step, len(requests))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events:
                self.wfile.write(f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())

        def log_message(self, *_):
            pass

    threading.Thread(target=ThreadingHTTPServer(("127.0.0.1", PORT), Model).serve_forever, daemon=True).start()


def main():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "the client must have no network"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    job, requests = json.loads(Path(sys.argv[1]).read_text()), []
    serve(job["steps"], requests)
    settings = (f"{name}={value}" for name, value in job["env"].items())
    try:
        return subprocess.run(
            ["env", "-i", *settings, *job["command"]], stdin=subprocess.DEVNULL, timeout=180
        ).returncode
    finally:
        Path(job["log"]).write_text(json.dumps(requests))


if __name__ == "__main__":
    sys.exit(main())
