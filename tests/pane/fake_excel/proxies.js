// How Office.js behaves, whatever the object: nothing happens before `sync`, nothing can be read before
// it is loaded, and a member that the fake does not know is an error rather than undefined.

const REPLY_BYTES = 5_000_000; // Excel on the web

class OfficeError extends Error {
  constructor(code, message = code) {
    super(message);
    this.code = code;
  }
}

class RequestContext {
  #queue = [];
  replyBytes = 0;

  /** A context made with `new`, as a custom function must, may only read. */
  constructor({ mayWrite = false, delayForCellEdit = false } = {}) {
    Object.assign(this, { mayWrite, delayForCellEdit });
    this.workbook = proxy(this, "Workbook", () => fake);
  }

  get isSynced() {
    return !this.#queue.some((step) => step.writes);
  }

  enqueue(step, writes = false) {
    this.#queue.push(Object.assign(step, { writes }));
  }

  reply(value) {
    const text = JSON.stringify(value);
    if ((this.replyBytes += text.length) > REPLY_BYTES)
      throw new OfficeError("ResponsePayloadSizeLimitExceeded");
    return JSON.parse(text);
  }

  async sync() {
    const queue = this.#queue.splice(0);
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
    while (fake.isEditing && this.delayForCellEdit) await new Promise((resolve) => setTimeout(resolve, 20));
    if (fake.isEditing) throw new OfficeError("InvalidOperationInCellEditMode");
    fake.syncs++;
    this.replyBytes = 0;
    for (const step of queue) {
      if (step.writes && !this.mayWrite) throw new Error("A custom function may not change the workbook.");
      step();
    }
  }
}

/**
 * KINDS[kind] has `read` and `write` for properties, `to` for properties that are objects, `get` for
 * methods that give objects, `make` for those that also write, `act` for those that give nothing,
 * `result` for those that give a ClientResult, and `items` for a collection.
 */
function proxy(context, kind, find, loaded = {}) {
  const { read = {}, write = {}, to = {}, get = {}, make = {}, act = {}, result = {}, items } = KINDS[kind];
  const children = {};

  function loadNow(names) {
    const model = find();
    if (model === null) return;
    const ofItems = names.filter((name) => name.startsWith("items/")).map((name) => name.slice(6));
    if (ofItems.length) {
      loaded.items = items[1](model).map((item) => proxy(context, items[0], () => item));
      for (const item of loaded.items) item._loadNow(ofItems);
    }
    for (const name of names.filter((each) => !each.startsWith("items/"))) {
      const [first, ...rest] = name.split("/");
      if (rest.length) self[first]._loadNow([rest.join("/")]);
      else if (name in read) loaded[name] = context.reply(read[name](model));
      else throw new Error(`The fake has no ${kind}.${name} to load.`);
    }
  }

  function method([childKind, step], writes) {
    return (...given) => {
      let model;
      const known = {};
      context.enqueue(() => (known.isNullObject = (model = step(found(), ...given)) === null), writes);
      return proxy(context, childKind, () => model, known);
    };
  }

  function found() {
    if (find() === null) throw new OfficeError("ItemNotFound");
    return find();
  }

  function member(name) {
    if (name === "context") return context;
    if (name === "_loadNow") return loadNow;
    if (name === "then" || typeof name === "symbol") return undefined;
    if (name === "load") {
      return (names) => {
        context.enqueue(() => loadNow([names].flat().flatMap((list) => list.split(","))));
        return self;
      };
    }
    if (name in read || name === "isNullObject" || (items && name === "items")) {
      if (name in loaded) return loaded[name];
      throw new OfficeError("PropertyNotLoaded", `The property '${name}' of ${kind} is not loaded.`);
    }
    if (name in to)
      return (children[name] ??= proxy(context, to[name][0], () => (to[name][1] ?? ((it) => it))(found())));
    if (name in get) return method(get[name], false);
    if (name in make) return method(make[name], true);
    if (name in act) return (...given) => context.enqueue(() => act[name](found(), ...given), true);
    if (name in result) return (...given) => clientResult(context, () => result[name](found(), ...given));
    throw new Error(`The fake has no ${kind}.${name}.`);
  }

  const self = new Proxy(
    {},
    {
      get: (_, name) => member(name),
      set(_, name, value) {
        if (!(name in write)) throw new Error(`The fake cannot set ${kind}.${name}.`);
        context.enqueue(() => write[name](found(), value), true);
        return true;
      },
    },
  );
  return self;
}

function clientResult(context, workOut) {
  let value;
  context.enqueue(() => (value = context.reply(workOut())));
  return {
    get value() {
      if (value === undefined) throw new OfficeError("ValueNotLoaded");
      return value;
    },
  };
}
