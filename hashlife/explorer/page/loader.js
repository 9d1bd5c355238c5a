// The widget's entry point. Python appends the text of every module, since there is no server.

/** @param {Record<string, string>} sources */
export function widget(sources) {
  /** @type {Record<string, string>} */
  const addresses = {};

  /** @type {(name: string) => string} */
  const addressOf = (name) => {
    if (!addresses[name]) {
      const text = sources[name].replace(
        /from "\.\/(.+?)"/g,
        (_, other) => `from "${addressOf(other)}"`,
      );
      addresses[name] = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    }
    return addresses[name];
  };

  return {
    /** @param {{ model: Model, el: HTMLElement }} view */
    async render({ model, el }) {
      /** @type {[typeof import("./app.js"), typeof import("./link.js")]} */
      const [{ mount }, { Link }] = await Promise.all([
        import(addressOf("app.js")),
        import(addressOf("link.js")),
      ]);
      const link = new Link((fields, data) =>
        model.send(fields, undefined, data.length ? [data.slice().buffer] : []),
      );

      /** @type {Parameters<Model["on"]>[1]} */
      const onMessage = (fields, buffers) => {
        const [view = new DataView(new ArrayBuffer(0))] = buffers ?? [];
        link.receive(fields, new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
      };
      model.on("msg:custom", onMessage);
      el.style.display = "block";
      el.style.setProperty("--hl-height", `${model.get("_height")}px`);
      const unmount = mount(el, link, false);
      return () => {
        model.off("msg:custom", onMessage);
        unmount();
      };
    },
  };
}
