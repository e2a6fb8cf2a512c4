#import "style.typ": *
#show: styled

#let finding(own) = block(
  width: 100%, breakable: false, spacing: 0pt, inset: (y: 3.5pt), stroke: (bottom: 0.5pt + colours.rule),
  {
    set par(leading: 0.5em)
    [#key(own.key)#strong(own.title) #h(2pt) #badge(own.badge) #h(2pt) #remark(own.remarks) #own.where]
    for part in (own.reason, own.figures).filter(part => part != "") [ \ #aside(part)]
  },
)

#let findings(sheet) = sheet.findings.map(finding).join(default: [])
#let others(sheet) = for (label, names) in sheet.groups { listed(label, names) }

#masthead

#heading(words.summary)
#if report.rows == () { report.verdict } else {
  table(
    columns: (1.3fr, 0.9fr, 1.5fr, 24mm), inset: (x: 3pt, y: 3.5pt),
    table.header(..(words.finding, words.result, words.where + " · " + report.notation, report.figures).map(aside)),
    ..report.rows.map(row => (
      strong(row.title), [#badge(row.badge) #h(2pt) #remark(row.remarks)], row.where,
      align(right, row.figures.map(aside).join(linebreak(), default: [])),
    )).flatten(),
  )
}
#for line in report.remarks { par(line) }
#for (label, names) in report.lists { listed(label, names) }
#if report.chart != none { chart(report.chart) }
#par(aside(report.footnote))
#par(text(size: 0.87em, strong(report.notice)))
#if report.problems != () { warnings((strong(words.problems),) + report.problems, colour: colours.red) }
#signature

#for sheet in report.sheets {
  let head = {
    heading[#sheet.title #h(4pt) #aside(text(size: 8pt, sheet.file))]
    warnings(sheet.warnings)
  }
  let drawn(limit) = {
    picture(sheet.figure, limit)
    if sheet.note != "" { block(above: 4pt, width: 100%, align(center, aside(sheet.note))) }
  }
  if sheet.wide or sheet.measures != () {
    block(breakable: false, above: 14pt, below: 6pt, width: 100%, {
      head
      if sheet.measures == () { drawn(85mm) } else {
        grid(columns: (1fr, 1fr), gutter: 12pt, drawn(100mm), measures(sheet.measures))
      }
    })
    findings(sheet)
    others(sheet)
    // The first analysis is the longest, so the others stand under each other beside it.
    let tables = sheet.analyses.map(((name, rows)) => measures(rows, name: name))
    if tables != () {
      block(breakable: false, grid(
        columns: (1fr, 1fr), gutter: 12pt, tables.first(), stack(spacing: 4pt, ..tables.slice(1)),
      ))
    }
  } else {
    block(sticky: true, above: 14pt, below: 6pt, width: 100%, head)
    grid(
      columns: (if sheet.assessed { 66mm } else { 40mm }, 1fr), column-gutter: 10pt,
      block(breakable: false, drawn(52mm)), findings(sheet),
    )
    others(sheet)
  }
}
