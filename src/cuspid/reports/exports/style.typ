// What the full report and the handout share.
#let report = json("report.json")
#let words = report.words
#let colours = (
  ink: rgb("#1b2430"), soft: rgb("#566272"), rule: rgb("#d8dee6"), brand: rgb("#0e5a6b"),
  red: rgb("#b4232c"), amber: rgb("#8f5a00"), green: rgb("#1d6b45"), blue: rgb("#2b55a8"),
)
// The edge, the face and the sign of a tooth in each state.
#let states = (
  found: ("#6d7b8c", "#fbfaf5", ""), flagged: ("#b4232c", "#f8caca", "!"),
  uncertain: ("#8f5a00", "#fde6b0", "?"), missing: ("#2b55a8", "#eef2fc", "×"),
  treated: ("#1d6b45", "#d9f0e2", ""),
  absent: ("#8d99a8", "#ffffff", "–"), unassessed: ("#dfe3e9", "#eceff3", ""),
)

#let aside(body) = text(fill: colours.soft, size: 0.87em, weight: "regular", body)
#let remark(body) = text(fill: colours.amber, size: 0.87em, body)
#let badge(own) = box(
  fill: colours.at(own.tone).lighten(88%), inset: (x: 3pt), outset: (y: 2pt), radius: 3pt,
  text(fill: colours.at(own.tone), weight: "bold", own.text),
)
#let warnings(lines, colour: rgb("#dd9b1c")) = if lines != () {
  block(
    width: 100%, inset: 6pt, fill: colour.lighten(92%), stroke: (left: 2pt + colour),
    text(size: 0.9em, lines.map(line => [#line]).join(linebreak())),
  )
}

#let styled(body) = {
  set document(title: report.title, author: report.version, keywords: "Cuspid")
  set text(
    font: (
      "Noto Sans", "Segoe UI", "Helvetica Neue", "Liberation Sans", "DejaVu Sans",
      "Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC",
    ),
    size: 9pt, fill: colours.ink, lang: report.lang, ligatures: false,
  )
  set page(
    paper: "a4", margin: (x: 17mm, top: 16mm, bottom: 20mm),
    footer: context aside(grid(
      columns: (1fr, auto), gutter: 1em,
      report.whose, [#report.version · #counter(page).display("1 / 1", both: true)],
    )),
  )
  set table(stroke: (bottom: 0.5pt + colours.rule, top: none, x: none), inset: (x: 3pt, y: 4pt))
  show heading: set text(fill: colours.brand, size: 11pt)
  show heading: set block(above: 16pt, below: 8pt)
  body
}

#let tooth(cell, upper) = {
  let (edge, face, sign) = states.at(cell.state)
  let letters = cell.at("letters", default: "")
  let outline = (
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 40 64'><path d='", cell.shape,
    "' fill='", face, "' stroke='", edge, "' stroke-width='1.3'",
    if upper { " transform='translate(0 64) scale(1 -1)'" }, "/></svg>",
  ).join()
  let drawn = box({
    image(bytes(outline), width: 7mm)
    place(
      center + if upper { bottom } else { top }, dy: if upper { -1.6mm } else { 1.6mm },
      if letters == "" { text(fill: rgb(edge), weight: "bold", sign) } else {
        text(fill: rgb(edge), weight: "bold", size: 6.5pt, sign + letters)
      },
    )
  })
  stack(dir: if upper { ttb } else { btt }, spacing: 3pt, drawn, text(size: 8pt, cell.label))
}

#let chart(own) = block(breakable: false, width: 100%, align(center, {
  let side(letter) = grid.cell(rowspan: 2, aside(letter))
  grid(
    columns: (6mm,) + (9mm,) * 16 + (6mm,), align: center + horizon, inset: (y: 3pt),
    grid.vline(x: 9, stroke: colours.rule), grid.hline(y: 1, start: 1, end: 17, stroke: colours.rule),
    side("R"), ..own.cells.slice(0, 16).map(cell => tooth(cell, true)), side("L"),
    ..own.cells.slice(16).map(cell => tooth(cell, false)),
  )
  for (state, label) in own.legend {
    let (edge, face, _) = states.at(state)
    box(inset: (x: 5pt))[#box(width: 6pt, height: 6pt, fill: rgb(face), stroke: 0.6pt + rgb(edge)) #aside(label)]
  }
  h(5pt)
  aside(own.letters)
}))

#let measures(rows, name: none) = {
  set text(size: if name == none { 8pt } else { 7pt })
  table(
    columns: (1fr, auto, auto, auto), inset: (x: 3pt, y: 2.6pt),
    table.header(..(if name == none { words.measure } else { strong(name) }, words.value, words.norm, "").map(aside)),
    ..rows.map(own => (
      own.name, strong(own.value), own.norm, text(fill: colours.at(own.tone), own.status),
    )).flatten(),
  )
  if name == none { aside(report.norms) }
}

#let key(own) = if own != none {
  box(
    fill: rgb(own.colour), stroke: 0.5pt + colours.ink, inset: (x: 2pt), outset: (y: 1.5pt), radius: 2pt,
    text(weight: "bold", size: 0.9em, own.label),
  )
  h(3pt)
}

#let listed(label, names) = block(spacing: 5pt, {
  set par(leading: 0.45em)
  text(size: 0.87em, strong(label)) + h(5pt) + aside(names)
})

// As wide as its place, unless that makes it taller than the limit.
#let picture(name, limit) = if name != none {
  layout(space => {
    let whole = image(name, width: space.width)
    align(center, if measure(whole).height > limit { image(name, height: limit) } else { whole })
  })
}

#let masthead = [
#grid(
  columns: (1.3fr, 1fr), align: bottom, gutter: 1em,
  [#text(fill: colours.brand, weight: "bold", tracking: 1.5pt)[CUSPID] \ #text(size: 16pt, weight: "bold", report.title)],
  grid(
    columns: (auto, 1fr), column-gutter: 8pt, row-gutter: 5pt, align: top,
    ..report.heading.map(((label, value)) => (text(fill: colours.soft, label), strong(value))).flatten(),
  ),
)
#line(length: 100%, stroke: 1.5pt + colours.brand)
#badge((text: report.status, tone: if report.confirmed { "green" } else { "amber" }))
#warnings(report.warnings)
]

#let signature = if not report.confirmed {
  block(above: 26pt, breakable: false, grid(
    columns: (2fr, 1fr), column-gutter: 24pt, inset: (top: 4pt), stroke: (top: 0.5pt + colours.soft),
    aside(words.reviewed_by), aside(words.date),
  ))
}
