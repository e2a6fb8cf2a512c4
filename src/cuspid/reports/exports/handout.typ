#import "style.typ": *
#show: styled
#show heading: set block(above: 11pt, below: 5pt)

#let (page-width, page-height) = (176mm, 260mm)

// The body in one piece, shrunk as far as is needed to fit one page. Text reflows as it shrinks.
#let on-one-page(body, reflow: false) = context {
  let laid-out(factor) = block(width: if reflow { page-width / factor } else { page-width }, body)
  let fits(factor) = measure(laid-out(factor)).height * factor <= page-height
  let factor = (1, 0.92, 0.85, 0.78, 0.7).find(fits)
  let shown = laid-out(if factor == none { 0.7 } else { factor })
  if factor == none or not reflow { factor = calc.min(1, page-height / measure(shown).height) }
  block(breakable: false, width: 100%, align(center, scale(factor * 100%, reflow: true, align(left, shown))))
}

#let section((title, lines)) = {
  heading(title)
  table(
    columns: (1fr, 2fr), inset: (x: 3pt, y: 3.2pt),
    ..lines.map(((subject, said)) => (strong(subject), said)).flatten(),
  )
}

#let captioned(own, limit) = block(breakable: false, {
  set par(leading: 0.55em)
  block(below: 4pt, text(fill: colours.brand, weight: "bold", own.title))
  picture(own.figure, limit)
  block(above: 5pt, text(size: 7.5pt, {
    own.keys.map(((mark, name)) => [#key(mark)#name]).join([#h(4pt) ])
    if own.keys != () and own.warnings != "" { linebreak() }
    text(fill: colours.amber, own.warnings)
  }))
})

#on-one-page(reflow: true, {
  masthead
  if report.verdict != "" { par(report.verdict) }
  report.sections.map(section).join()
  if report.to_check.at(1) != "" {
    heading(report.to_check.at(0))
    par(report.to_check.at(1))
  }
  for line in report.remarks { par(line) }
  if report.chart != none {
    heading[#words.tooth_chart #h(4pt) #aside(text(size: 9pt, report.notation))]
    chart(report.chart)
  }
  par(aside(report.not_assessed))
  par(text(size: 0.87em, strong(report.notice)))
  signature
})

#on-one-page({
  let tracings = report.pictures.filter(own => own.measures != ())
  let wide = report.pictures.filter(own => own.wide and own.measures == ())
  let rest = report.pictures.filter(own => not own.wide and own.measures == ())
  for own in wide { captioned(own, 72mm) }
  for own in tracings {
    grid(
      columns: (1fr, 1fr), gutter: 12pt, align: (left, horizon),
      captioned(own, if wide == () { 105mm } else { 80mm }), measures(own.measures),
    )
  }
  let columns = if rest.len() <= 2 or (rest.len() == 4 and wide == ()) { 2 } else { 3 }
  grid(columns: (1fr,) * columns, gutter: 8pt, ..rest.map(own => captioned(own, 120mm / columns)))
  par(aside(report.legend))
})
