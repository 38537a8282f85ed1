// The explorer of many rule sets, and its table. Every figure and word comes ready from `Explorer.for_script`.
"use strict";
// Before the table is read, so that the rows which the style sheet then hides are never laid out.
document.documentElement.classList.add("scripted");

addEventListener("DOMContentLoaded", () => {
  const ROWS_AT_FIRST = 64; // as in the style sheet
  const { combinations, base, texts } = JSON.parse(document.getElementById("combinations").textContent);
  const panel = document.querySelector(".explorer"), listing = document.querySelector(".combinations");
  const factors = [...panel.querySelectorAll(".factor")], players = document.querySelector(".players");
  const table = listing.querySelector("table"), headers = [...table.tHead.rows[0].cells];
  const more = listing.querySelector(".more"), corner = headers[0].textContent;
  let sortedBy = 1, direction = 1;

  const isSwitch = factor => factor.type === "checkbox";
  const sizeOf = factor => (isSwitch(factor) ? 2 : factor.length);
  const digitOf = factor => (isSwitch(factor) ? Number(factor.checked) : factor.selectedIndex);
  const chosen = () => factors.reduce((number, factor) => number * sizeOf(factor) + digitOf(factor), 0);

  function choose(number) {
    for (const factor of [...factors].reverse()) {
      factor[isSwitch(factor) ? "checked" : "selectedIndex"] = number % sizeOf(factor);
      number = Math.floor(number / sizeOf(factor));
    }
    show();
  }

  function unpacked([name, command, readings]) {
    if (!readings[players.value]) return { name };
    const [figures, cells, answers, caution, options] = readings[players.value];
    return {
      name,
      command: command && `${command} ${texts[options]}`,
      caution: texts[caution],
      figures: figures.map(([withMargin, change]) => ({ withMargin: texts[withMargin], change: texts[change] })),
      cells: cells.map(([value, text]) => ({ value, text: texts[text] })),
      answers: answers.map(([value, answer, reason]) => ({ value, answer: texts[answer], reason: texts[reason] })),
    };
  }

  function added(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  const badge = answer => ({ className: `answer ${answer}`, textContent: answer[0].toUpperCase() + answer.slice(1) });

  function show() {
    const { name, command, caution, figures, answers } = unpacked(combinations[chosen()]), ofBase = base && unpacked(base);
    const warning = figures ? caution : `These rules cannot be played with ${players.value} players.`;
    panel.querySelector("h3").textContent = `${name}, with ${players.value} players`;
    Object.assign(panel.querySelector(".caution"), { textContent: warning, hidden: !warning });
    panel.querySelector(".reading").hidden = !figures;
    if (figures) {
      panel.querySelectorAll(".answers div").forEach((question, place) => {
        Object.assign(question.querySelector("span"), badge(answers[place].answer));
        question.querySelector("small").textContent = answers[place].reason;
      });
      panel.querySelectorAll("tbody tr").forEach((row, place) => {
        const written = [figures[place].withMargin, ofBase?.figures?.[place].withMargin ?? "-", figures[place].change];
        row.querySelectorAll("td").forEach((cell, column) => { cell.textContent = written[column]; });
      });
      panel.querySelector("pre").hidden = !command;
      panel.querySelector("code").textContent = command;
    }
    table.querySelector("[aria-current]")?.removeAttribute("aria-current");
    table.querySelector(`.chosen [data-number="${chosen()}"]`).setAttribute("aria-current", "true");
  }

  // A large sweep's file has rows for one player count only.
  function newRows() {
    const body = added(table, "tbody");
    body.dataset.players = players.value;
    const title = { scope: "rowgroup", colSpan: headers.length, textContent: `With ${players.value} players` };
    added(added(body, "tr", { className: "count" }), "th", title);
    combinations.map(unpacked).forEach(({ name, cells, answers }, number) => {
      const row = added(body, "tr");
      row.dataset.number = number;
      added(row, "th", { scope: "row", textContent: name });
      if (!cells) return added(row, "td", { colSpan: headers.length - 1, textContent: "cannot be played" });
      for (const { text } of cells) added(row, "td", { textContent: text });
      for (const { answer } of answers) added(added(row, "td"), "span", badge(answer));
    });
    return body;
  }

  function sortKey({ name, cells, answers }) {
    if (sortedBy === 0) return name;
    return cells ? [...cells, ...answers][sortedBy - 1].value : null;
  }

  function list() {
    const body = table.querySelector(`[data-players="${players.value}"]`) ?? newRows();
    for (const other of table.tBodies) other.classList.toggle("chosen", other === body);
    const keys = combinations.map(unpacked).map(sortKey), names = new Intl.Collator("en", { numeric: true });
    const inOrder = (a, b) => {
      if (a === null || b === null) return (a === null) - (b === null); // rows with no figure come last either way
      return direction * (sortedBy === 0 ? names.compare(a, b) : a - b);
    };
    const [title, ...rows] = body.rows;
    rows.sort((a, b) => inOrder(keys[a.dataset.number], keys[b.dataset.number]) || a.dataset.number - b.dataset.number);
    body.replaceChildren();
    body.append(title, ...rows);
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[sortedBy].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    headers[0].firstChild.textContent = `${corner}, with ${players.value} players`;
  }

  // The address holds each choice that is not as the page opens, like #jump-in=on&players=2&sort=-2.
  const controls = [...factors, players];
  const valueOf = control => (isSwitch(control) ? (control.checked ? "on" : "off") : control.value);
  const choices = () => [...controls.map(control => [control.name, valueOf(control)]), ["sort", `${direction < 0 ? "-" : ""}${sortedBy}`]];
  const atFirst = new Map(choices());

  function writeAddress() {
    if (location.protocol === "about:") return; // a notebook's frame has no address
    const changed = new URLSearchParams(choices().filter(([name, value]) => value !== atFirst.get(name)));
    history.replaceState(null, "", `#${changed}`);
  }

  // What the page does not offer is passed over.
  function readAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    const wanted = (name, offered) => (offered.includes(given.get(name)) ? given.get(name) : atFirst.get(name));
    for (const control of controls) {
      if (isSwitch(control)) control.checked = wanted(control.name, ["on", "off"]) === "on";
      else control.value = wanted(control.name, [...control.options].map(option => option.value));
    }
    const sort = wanted("sort", headers.flatMap((_, column) => [`${column}`, `-${column}`]));
    [sortedBy, direction] = [Math.abs(sort), sort.startsWith("-") ? -1 : 1];
    list();
    show();
  }

  function labelMore() {
    const all = `Show all ${combinations.length.toLocaleString("en")}`;
    more.textContent = listing.classList.contains("whole") ? `Show only the first ${ROWS_AT_FIRST}` : all;
    more.hidden = combinations.length <= ROWS_AT_FIRST;
  }

  headers.forEach((header, column) => {
    const textContent = header.textContent;
    header.replaceChildren();
    added(header, "button", { type: "button", textContent }).addEventListener("click", () => {
      direction = column === sortedBy ? -direction : 1;
      sortedBy = column;
      list();
      writeAddress();
    });
  });
  table.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-number]");
    if (!row || !getSelection().isCollapsed) return;
    choose(Number(row.dataset.number));
    writeAddress();
    panel.scrollIntoView({ block: "nearest" });
  });
  more.addEventListener("click", () => { listing.classList.toggle("whole"); labelMore(); more.scrollIntoView({ block: "nearest" }); });
  players.addEventListener("change", list);
  for (const control of controls) control.addEventListener("change", () => { show(); writeAddress(); });
  addEventListener("hashchange", () => {
    if (!document.getElementById(location.hash.slice(1))) readAddress();
    else if (choices().some(([name, value]) => value !== atFirst.get(name))) writeAddress(); // a jump to a section keeps them
  });
  labelMore();
  readAddress();
});
