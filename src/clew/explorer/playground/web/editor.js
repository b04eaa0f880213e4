// A text area with line numbers, Python's indents, and a mark on the line of an error.

const INDENT = "    ";

class Editor {
  constructor(area, gutter, onEdit) {
    Object.assign(this, { area, gutter, errorLine: 0, trapsTab: true });
    area.oninput = () => {
      this.mark(0);
      onEdit();
    };
    area.onscroll = () => (gutter.scrollTop = area.scrollTop);
    area.onkeydown = (event) => this.onKey(event);
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    this.area.value = text;
    this.area.scrollTop = 0;
    this.mark(0);
  }

  mark(errorLine) {
    const { area, gutter } = this;
    const count = this.text.split("\n").length;
    while (gutter.children.length < count) gutter.append(element("li", gutter.children.length + 1));
    while (gutter.children.length > count) gutter.lastChild.remove();
    gutter.querySelector(".error")?.classList.remove("error");
    const row = gutter.children[Math.min(errorLine, count) - 1];
    row?.classList.add("error");
    if (row) area.scrollTop = row.offsetTop - area.clientHeight / 2;
    area.onscroll();
  }

  // After Escape, Tab leaves the editor as it would any other field.
  onKey(event) {
    const { key, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
    const trapsTab = this.trapsTab;
    if (key !== "Shift") this.trapsTab = key !== "Escape";
    if (ctrlKey || metaKey || altKey || isComposing) return;
    if (key === "Enter") this.breakLine();
    else if (key === "Tab" && trapsTab) this.indent(shiftKey);
    else return;
    event.preventDefault();
  }

  get lineStart() {
    return this.text.slice(0, this.area.selectionStart).lastIndexOf("\n") + 1;
  }

  breakLine() {
    const line = this.text.slice(this.lineStart, this.area.selectionStart);
    this.insert(`\n${/^[ \t]*/.exec(line)[0]}${/:\s*$/.test(line) ? INDENT : ""}`);
  }

  indent(outward) {
    const { area, lineStart } = this;
    if (!outward && area.selectionStart === area.selectionEnd) return this.insert(INDENT);
    const end = `${this.text}\n`.indexOf("\n", Math.max(area.selectionStart, area.selectionEnd - 1));
    const lines = this.text.slice(lineStart, end);
    const moved = outward ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^/gm, INDENT);
    area.setSelectionRange(lineStart, end);
    this.insert(moved);
    area.setSelectionRange(lineStart, lineStart + moved.length);
  }

  // Only this way of inserting can be undone.
  insert(text) {
    document.execCommand("insertText", false, text);
  }
}
