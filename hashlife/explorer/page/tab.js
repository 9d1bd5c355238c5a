// The way in for a tab of its own. A message is a line of JSON, and then its data.

import { mount } from "./app.js";
import { Link } from "./link.js";

const socket = new WebSocket(new URL("socket", import.meta.url).href.replace(/^http/, "ws"));
socket.binaryType = "arraybuffer";

const link = new Link((facts, data) => {
  const line = new TextEncoder().encode(`${JSON.stringify(facts)}\n`);
  const packet = new Uint8Array(line.length + data.length);
  packet.set(line);
  packet.set(data, line.length);
  socket.send(packet);
});

socket.onmessage = (/** @type {MessageEvent<ArrayBuffer>} */ { data }) => {
  const bytes = new Uint8Array(data);
  const end = bytes.indexOf(10);
  link.receive(
    JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))),
    bytes.subarray(end + 1),
  );
};
socket.onclose = () => link.close("hashlife explore has stopped, or cannot be reached");
socket.onopen = () => mount(document.body, link, true);
