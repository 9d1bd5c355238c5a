// The entry point in a browser tab. A message is a line of JSON, and then its data.

import { mount } from "./app.js";
import { Link } from "./link.js";

const socket = new WebSocket(new URL("socket", import.meta.url).href.replace(/^http/, "ws"));
socket.binaryType = "arraybuffer";

const link = new Link((fields, data) => {
  const line = new TextEncoder().encode(`${JSON.stringify(fields)}\n`);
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
