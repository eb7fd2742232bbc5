// Describes elements, and brings the page in line with a description. Elements are changed in place, so focus and
// typing outlast an update. A string only ever becomes a text node.

const described = new WeakMap();
const NOT_ATTRIBUTES = new Set(["key", "created", "value"]);

/** `h("p.quiet", {lang: "de"}, "Hallo")`. `key` tells siblings apart, and `created` gets the element once it is in. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  const names = [...classes, props.class].flat().filter(Boolean).join(" ");
  return new Description(tag, { ...props, class: names || null }, rest);
}

/** An element that `describe` is asked for again only when `inputs` have changed. */
export function memo(tag, key, inputs, describe) {
  return new Description(tag, { key }, [], JSON.stringify(inputs), describe);
}

class Description {
  constructor(tag, props, children, signature, describe) {
    Object.assign(this, { tag, props, children, signature, describe });
  }
}

export function render(parent, ...children) {
  const created = [];
  updateChildren(parent, children, created);
  for (const call of created) call();
}

function updateChildren(parent, children, created) {
  const wanted = children.flat(Infinity).filter((child) => child || child === 0);
  const old = Map.groupBy(parent.childNodes, (node) => identity(described.get(node)));
  const nodes = wanted.map((child) => old.get(identity(child))?.shift() ?? create(child, created));
  for (const unused of [...old.values()].flat()) unused.remove();
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    update(node, wanted[index], created);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  });
}

/** Without a key, siblings are matched in order among those of the same tag and first class. */
function identity(child) {
  return child instanceof Description ? `${child.tag} ${child.props.key ?? child.props.class?.split(" ")[0]}` : "text";
}

function create(child, created) {
  if (!(child instanceof Description)) return document.createTextNode("");
  const element = document.createElement(child.tag);
  created.push(() => described.get(element).props.created?.(element));
  return element;
}

function update(node, child, created) {
  if (!(child instanceof Description)) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = described.get(node);
  if (child.signature && child.signature === before?.signature) return;
  const { props, children } = child.describe?.() ?? child;
  for (const name of Object.keys({ ...before?.props, ...props })) {
    if (props[name] !== before?.props[name]) setProp(node, name, props[name]);
  }
  updateChildren(node, children, created);
  if (props.value !== before?.props.value) setValue(node, props.value ?? "");
  described.set(node, new Description(child.tag, { ...props, key: child.props.key }, [], child.signature));
}

function setProp(element, name, value) {
  if (NOT_ATTRIBUTES.has(name)) return;
  if (name.startsWith("on")) element[name] = value;
  else if (name === "style") element.style.cssText = value ?? "";
  else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

/** Setting a field to what it already holds would interrupt an input method. */
function setValue(element, value) {
  if (!element.isConnected || element.value !== value) element.value = value;
}
