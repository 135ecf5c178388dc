// The design of the PDF. `calls.py` writes the calls.

#let sans = ("Noto Sans CJK SC", "STIX Two Math", "DejaVu Sans")
// A Chinese character is exactly two of its letters wide, so printed tables line up.
#let mono = ("Noto Sans Mono CJK SC", "DejaVu Sans Mono", ..sans)
#let accent = rgb("#1a5a9e")
#let quiet = rgb("#5b6270")
#let faint = rgb("#c9ced8")
#let shade = rgb("#f3f5f8")
#let text-width = 141mm
#let text-height = 214mm
#let smallest = 0.6 // of its size, to which a formula or a table may shrink

// The only bold face is the Japanese one, which has the Chinese forms too.
#let bold(body) = text(font: ("Noto Sans CJK JP", ..sans), weight: "bold", body)
#let mark(id) = [#metadata(none)#label(id)]
#let page-at(place) = counter(page).at(place).first()
#let page-of(id) = context str(page-at(label(id)))
#let refuse(at, what) = panic("@" + str(at) + "@" + what + "@")

// Text

#let inside(id, body) = link(label(id), text(fill: accent, body))
#let outside(address, body) = link(address, text(fill: accent, body))
// A page's number has a fixed width, or knowing it would move the text, and the page.
#let paged(id, body) = link(label(id), {
  text(fill: accent, body)
  sym.wj
  box(width: 1.75em, align(center, text(0.62em, quiet, baseline: -0.45em)[p.#page-of(id)]))
})
#let pointer(id, body) = {
  h(0.6em, weak: true)
  box(link(label(id), text(8pt, accent, font: sans, weight: "regular", {
    [#body;见第#box(width: 2.1em, align(center, page-of(id)))页]
  })))
}
#let code(chunks) = {
  set text(font: mono, cjk-latin-spacing: none)
  if chunks.len() == 1 { box(chunks.first()) } else { chunks.join(box()) }
}
#let lead(body) = block(sticky: true, par(body))
#let aside(body) = block(above: 0.8em, text(8.5pt, quiet, par(body)))
#let rule() = line(length: 100%, stroke: 0.5pt + faint)
#let quoted(body) = block(inset: (x: 2em), text(fill: quiet, body))
#let term(body) = block(sticky: true, below: 0.7em, body)
#let meaning(body) = block(above: 0.7em, inset: (left: 2em), body)

#let boxed(kind, whole, anchor, title, body) = {
  let (name, colour) = (
    exercise: ("动手", accent),
    detour: ("选读", quiet),
    question: ("问", quiet),
  ).at(kind, default: (none, quiet))
  let top = block(sticky: true, below: 0.9em, {
    anchor
    bold({
      if name != none { text(fill: colour, name + "　") }
      title
    })
  })
  if kind == "answer" { return block(above: 1.6em, sticky: true, top) + body }
  set text(size: 9.5pt)
  block(
    width: 100%,
    breakable: not whole,
    above: 1.4em,
    below: 1.4em,
    inset: (left: 10pt, y: 3pt),
    stroke: (left: if kind == "exercise" { 2pt + accent } else { 1.5pt + faint }),
    top + body,
  )
}

// Code

#let listing(
  source, language: "", kind: "", name: "", first: none, widest: 0, whole: true, joined: false,
) = {
  let ink = (warning: rgb("#8a5200"), error: rgb("#b3261e")).at(kind, default: black)
  let body = raw(source, block: true, lang: if language != "" { language })
  let numbered(body) = if first == none { body } else {
    show raw.line: it => {
      box(width: 2em, text(fill: quiet, str(first + it.number - 1)))
      it
    }
    body
  }
  // What runs over is set in, so that it is not taken for a line of its own.
  let hanging(body) = if widest < 100 { body } else {
    show raw.line: it => box(width: 100%, par(hanging-indent: 2em, it))
    body
  }
  if name != "" { block(sticky: true, below: 0.55em, text(8pt, quiet, name)) }
  set text(fill: ink)
  set par(justify: false, leading: 0.6em)
  // A line is half an em for each column. Too long a line shrinks, and then it wraps.
  let room = 375pt / (widest + if first == none { 0.001 } else { 4 }) * 2
  show raw: set text(size: calc.clamp(room.pt(), 7, 8.5) * 1pt)
  block(
    width: 100%,
    inset: (x: 7pt, y: 6.5pt),
    breakable: not whole,
    sticky: joined and whole,
    ..if joined { (below: 0pt) },
    ..if kind == "" { (fill: shade, stroke: 0.5pt + shade) } else { (stroke: 0.5pt + faint) },
    hanging(numbered(if widest < 50 { body } else {
      show regex("\S{40,}"): it => it.text.clusters().map(box).join()
      body
    })),
  )
}

// Formulas

#let fitted(at, formula, width) = {
  let size = measure(formula)
  let ratio = calc.min(1, width / calc.max(size.width, 1pt), 0.95 * text-height / calc.max(size.height, 1pt))
  if ratio < smallest { refuse(at, "this formula is too large for the page. Break it into lines, or in two") }
  if ratio == 1 { formula } else { scale(ratio * 100%, reflow: true, box(width: size.width, formula)) }
}

#let equation(at, anchor, number, formula) = block(width: 100%, breakable: false, spacing: 1.3em, {
  anchor
  layout(room => {
    let tag = if number != "" [(#number)]
    let side = if tag == none { 0pt } else { measure(tag).width + 1em.to-absolute() }
    let centred = measure(formula).width + 2 * side <= room.width
    grid(
      columns: (if centred { side } else { 0pt }, 1fr, side),
      align: (left, center + horizon, right + horizon),
      none, fitted(at, formula, room.width - side), tag,
    )
  })
})

#let long-math(at, formula) = context {
  let width = 0.85 * text-width
  if measure(formula).width > width { box(fitted(at, formula, width)) } else { formula }
}

// Figures

#let sized(drawn, width, height, most) = {
  let natural = measure(drawn(auto))
  let ratio = calc.min(most, width / natural.width, height / natural.height)
  drawn(natural.width * ratio)
}
#let picture(drawn) = box(layout(room => sized(drawn, room.width, 0.8 * text-height, 0.8)))
#let caption(body) = {
  set text(size: 8.5pt)
  set par(leading: 0.65em)
  align(center, block(align(left, body)))
}

#let pictures(anchor, number, frames) = {
  let name = if number != "" { bold(number) + h(1em) }
  if frames.len() == 1 {
    let (drawn, _, words) = frames.first()
    return block(width: 100%, breakable: false, spacing: 1.5em, {
      anchor
      align(center, block(below: 0.8em, context sized(drawn, 0.9 * text-width, 0.55 * text-height, 0.8)))
      pad(x: 2em, caption(name + words))
    })
  }
  // Each row stays whole and names its figure, so that the page can end between rows.
  for (row, pair) in frames.enumerate().chunks(2).enumerate() {
    block(width: 100%, breakable: false, spacing: 1.4em, {
      if row == 0 { anchor }
      layout(room => {
        let width = (room.width - 12pt) / 2
        let cells = pair.map(((n, (drawn, stop, words))) => (
          sized(drawn, width, 0.4 * text-height, 0.8),
          caption({
            bold((number + " (" + numbering("a", n + 1) + ")").trim() + "　" + stop)
            h(1em)
            words
          }),
        ))
        align(center, grid(
          columns: (width,) * pair.len(),
          column-gutter: 12pt,
          row-gutter: 0.6em,
          ..cells.map(array.first), ..cells.map(array.last),
        ))
      })
    })
  }
}

// Tables

// As a browser does it: each column gets what it cannot do without, and the rest of the
// width goes to those that would wrap. If that is not enough, the type shrinks.
#let tabular(at, rows, heads, atoms, head, body) = {
  set text(size: 8.5pt)
  set par(justify: false, leading: 0.6em)
  block(width: 100%, breakable: rows > 8 or body.any(cell => cell.breakable), spacing: 1.4em, layout(room => {
    let gap = 0.55em
    let width(body) = measure(body).width + 2 * gap.to-absolute() + 0.5pt
    let most = range(atoms.len()).map(x => calc.max(width[], ..(head + body)
      .filter(cell => cell.x == x and cell.colspan == 1).map(cell => width(cell.body))))
    let least = atoms.zip(most).map(((some, most)) => {
      calc.min(most, calc.max(width[四个汉字], ..some.map(width)))
    })
    let ratio = calc.min(1, room.width / least.sum())
    if ratio < smallest { refuse(at, "this table is too wide for the page. Give it fewer columns") }
    let spare = calc.clamp((room.width - least.sum()) / calc.max(most.sum() - least.sum(), 1pt), 0, 1)
    set text(size: ratio * 1em)
    align(center, table(
      columns: least.zip(most).map(((least, most)) => ratio * (least + spare * (most - least))),
      inset: (x: gap, y: 0.6em),
      stroke: (_, y) => (top: if y == 0 { 0.8pt } else if y == heads { 0.5pt } else if y > heads { 0.25pt + faint }),
      ..if heads > 0 { (table.header(..head),) },
      ..body,
      table.hline(y: rows, stroke: 0.8pt),
    ))
  }))
}

// Headings. A heading's supplement says what it is, whatever its depth in the outline.

#let head(role, level, number, id, body) = {
  if role in ("part", "chapter") { pagebreak(weak: true) }
  let it = heading(
    level: level,
    supplement: role,
    outlined: role in ("part", "chapter", "h2"),
    bookmarked: role in ("part", "chapter", "h2", "h3"),
    numbering: if number != "" { (..) => number },
    body,
  )
  if id == "" { it } else [#it#label(id)]
}
#let role(it) = it.supplement.text
#let number(it) = if it.numbering != none { (it.numbering)() }
#let titled(it) = {
  show footnote: none
  if it.numbering != none { number(it) + h(1em) }
  it.body
}
#let openings = heading.where(supplement: [part]).or(heading.where(supplement: [chapter]))

#let shown-heading(it) = {
  set par(justify: false)
  if role(it) == "part" {
    v(55mm)
    block(text(15pt, accent, bold(number(it))))
    block(above: 1.6em, below: 1.8em, text(28pt, bold(it.body)))
    line(length: 100%, stroke: 1pt + accent)
    context for next in query(openings.after(here())).filter(next => next.location() != it.location()) {
      if next.level == 1 { break }
      block(above: 1.3em, link(next.location(), text(11pt, weight: "regular", titled(next))))
    }
  } else if role(it) == "chapter" {
    counter(footnote).update(0)
    v(16mm)
    block(text(13pt, accent, bold(number(it))))
    block(above: 1.3em, below: 1.3em, text(23pt, bold(it.body)))
    block(below: 2.4em, line(length: 100%, stroke: 1pt + accent))
  } else {
    let size = (h2: 13.5pt, h3: 11pt).at(role(it), default: 10pt)
    block(sticky: true, above: 1.9 * size, below: 1.1 * size, text(size, bold({
      if it.numbering != none { text(fill: accent, number(it)) + h(0.8em) }
      it.body
    })))
  }
}

#let running-head() = context {
  let now = here().page()
  let begun = query(openings).filter(it => it.location().page() <= now)
  if begun == () or begun.last().location().page() == now { return }
  let chapter = begun.last()
  let sections = query(heading.where(supplement: [h2]).after(chapter.location()))
  let section = sections.filter(it => it.location().page() <= now).at(-1, default: chapter)
  let folio = text(fill: black, counter(page).display())
  set text(8.5pt, quiet)
  if calc.even(now) [#folio#h(2em)#titled(chapter)] else [#h(1fr)#titled(section)#h(2em)#folio]
}
#let drop-folio() = context {
  if query(openings).any(it => it.location().page() == here().page() and role(it) == "chapter") {
    align(center, text(8.5pt, counter(page).display()))
  }
}

#let contents() = {
  heading(supplement: "chapter", outlined: false, bookmarked: true)[目录]
  set text(size: 9pt)
  set par(justify: false, leading: 0.5em)
  show footnote: none
  columns(2, gutter: 20pt, context for it in query(heading.where(outlined: true)) {
    let line(fill, ..style, face) = block(breakable: false, ..style, link(it.location(), face(grid(
      columns: (if it.numbering == none { 0pt } else if role(it) == "h2" { 3.5em } else { auto }, 1fr, 2.1em),
      align: (left, left, right + bottom),
      if it.numbering != none { number(it) + box(width: 0.7em) },
      it.body + fill,
      str(page-at(it.location())),
    ))))
    if role(it) == "part" {
      line(none, above: 2.4em, sticky: true, body => text(10.5pt, accent, bold(body)))
    } else if role(it) == "chapter" {
      line(none, above: 1.5em, below: 0.8em, sticky: it.level > 1, bold)
    } else {
      let dots = box(width: 1fr, inset: (left: 0.4em), text(fill: quiet, repeat(gap: 0.3em)[.]))
      line(dots, spacing: 0.68em, body => text(8.5pt, body))
    }
  })
}

#let index(groups) = {
  head("chapter", 1, "", "index")[索引]
  aside[按拼音排序。粗体的页码是讲解它的地方，其余是常用到它的几章里，它第一次出现的地方。]
  set text(size: 8.5pt)
  set par(justify: false, hanging-indent: 1.5em, leading: 0.55em, spacing: 0.7em)
  columns(2, gutter: 16pt, for (initial, entries) in groups {
    block(sticky: true, above: 1.6em, below: 0.9em, text(10.5pt, accent, bold(initial)))
    for (name, english, taught, used, see) in entries {
      par(if see != "" [#name#h(0.7em)#text(fill: quiet)[见]#h(0.3em)#see] else {
        [#name#h(0.5em)#text(fill: quiet, english)#h(0.7em)]
        context (taught, ..used).filter(id => id != "")
          .map(id => (id, page-at(label(id))))
          .dedup(key: array.last)
          .sorted(key: array.last)
          .map(((id, n)) => link(label(id), if id == taught { bold(str(n)) } else { str(n) }))
          .join(", ")
      })
    }
  })
}

#let book(title, description, imprint, body) = {
  set document(title: title, description: description)
  set text(font: sans, size: 10pt, lang: "zh", region: "cn", top-edge: 0.8em, bottom-edge: -0.1em)
  set par(justify: true, leading: 0.72em, spacing: 1.35em)
  set page(width: 185mm, height: 260mm, margin: (x: (185mm - text-width) / 2, top: 25mm, bottom: 235mm - text-height))
  set list(tight: false, indent: 0.5em, spacing: 0.95em)
  set enum(tight: false, indent: 0.5em, spacing: 0.95em)
  set footnote(numbering: "①") // a bare digit after a number would read as a power
  set footnote.entry(indent: 0pt, separator: line(length: 25%, stroke: 0.5pt + quiet))
  show footnote: set super(typographic: false, size: 0.72em)
  show footnote.entry: it => text(8pt, grid(
    columns: (1.6em, 1fr),
    link(it.note.location(), numbering("①", ..counter(footnote).at(it.note.location()))),
    it.note.body,
  ))
  show math.equation: set text(font: ("STIX Two Math", ..sans), size: 1.06em, weight: "regular")
  show raw: set text(font: mono, cjk-latin-spacing: none)
  show emph: it => underline(offset: 0.25em, stroke: 0.5pt, it.body) // there is no italic
  show heading: set text(size: 10pt)
  show heading: shown-heading

  page(fill: accent, {
    set text(fill: white)
    set par(justify: false)
    v(48mm)
    text(38pt, bold(title))
    block(spacing: 2.4em, line(length: 100%, stroke: 1.5pt + white))
    text(13pt, description)
    place(bottom, grid(columns: (1fr,) * 18, row-gutter: 4mm, ..range(18 * 6).map(n => {
      let rising = calc.rem(n, 18) / 17 + calc.quo(n, 18) / 5
      box(width: 100%, height: 4mm, align(center + horizon, circle(radius: 0.25mm + rising * 0.85mm, fill: white.transparentize(45%))))
    })))
  })
  page[]
  page({
    set par(justify: false)
    v(55mm)
    text(28pt, bold(title))
    block(above: 2em, text(11pt, description))
    place(bottom, text(8.5pt, quiet, imprint.join(linebreak())))
  })
  pagebreak(to: "odd")
  let furniture = (header: running-head(), footer: drop-folio())
  page(numbering: "i", ..furniture, counter(page).update(1) + contents())
  pagebreak(to: "odd")
  set page(numbering: "1", ..furniture)
  counter(page).update(1)
  body
}
