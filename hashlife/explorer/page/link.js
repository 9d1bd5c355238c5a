// Requests to Python and their replies, over a WebSocket or a notebook's channel.

const NO_DATA = new Uint8Array(0);
const CHUNK_BYTES = 4 << 20; // A notebook's server refuses much more at once.
const POLL_MILLISECONDS = 40;
const EAGER_TRIES = 6; // before it starts to pause between them

export class Link {
  /** Called when another page, or a cell of the notebook, has changed something. */
  onRemoteChange = () => {};
  /** @type {(cause: string) => void} */
  onClose = () => {};

  #page = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  #count = 0;
  #closed = "";
  /** @type {Map<number, (reply: Reply, data: Bytes) => void>} */
  #waiting = new Map();
  #send;

  /** @param {(fields: Fields, data: Bytes) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {Reply} reply @param {Bytes} data */
  receive(reply, data) {
    if (reply.changed && reply.page !== this.#page) this.onRemoteChange();
    if (reply.page === this.#page && reply.id) this.#waiting.get(reply.id)?.(reply, data);
  }

  /** @param {string} cause */
  close(cause) {
    this.#closed = cause;
    for (const settle of this.#waiting.values()) settle({ error: cause }, NO_DATA);
    this.onClose(cause);
  }

  /**
   * @template T
   * @param {string} ask @param {Fields} [fields] @param {Bytes} [data]
   * @returns {Promise<T & Reply>}
   */
  ask(ask, fields = {}, data = NO_DATA) {
    const id = ++this.#count;
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new Error(this.#closed);
      this.#waiting.set(id, (reply, data) => {
        this.#waiting.delete(id);
        if (reply.error) reject(new Error(reply.error));
        else resolve(Object.assign(/** @type {T & Reply} */ (reply), { data }));
      });
      const encoded = JSON.stringify(fields, (_, value) =>
        typeof value === "bigint" ? `${value}` : value,
      );
      this.#send({ ...JSON.parse(encoded), ask, id, page: this.#page }, data);
    });
  }

  /**
   * Upload any file, start an action, and poll until it is done.
   * @param {string} ask @param {Fields} fields @param {Blob | undefined} file @param {(isLong: boolean) => void} onWait
   * @returns {Promise<Outcome>}
   */
  async run(ask, fields, file, onWait) {
    for (let offset = 0; file && (offset < file.size || !offset); offset += CHUNK_BYTES) {
      const chunk = await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer();
      await this.ask("upload", { offset }, new Uint8Array(chunk));
    }
    /** @type {Outcome & Reply} */
    let reply = await this.ask(ask, { ...fields, uploaded: Boolean(file) });
    for (let tries = 0; reply.ticket; tries++) {
      onWait(tries >= EAGER_TRIES);
      if (tries >= EAGER_TRIES) await new Promise((done) => setTimeout(done, POLL_MILLISECONDS));
      reply = await this.ask("collect", { ticket: reply.ticket });
    }
    return reply;
  }
}
