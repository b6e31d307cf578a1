# The receipt, from the session's records and what the script observed: see xwitness-receipt(5).
$run[0].provenance as $provenance
| ($provenance.execution.files | map({(.name): .sha256}) | add) as $digests
| ($log | map(select(.phase == "intent") | {(.attempt_id): (.parameters.anchors != null)}) | add) as $anchored
| {
  schema: 1,
  kind: "xwitness-desktop-receipt",
  created_at: $run[0].ended_at,
  claims: ["x11-on-xvfb"],
  boundary: "X11 on Xvfb only: nothing about Wayland, other systems, real monitors or anyone's own desktop",
  runtime: {xwitness: $provenance.version, system: $kernel, x_vendor: $provenance.x_server.vendor,
    x_release: $provenance.x_server.release},
  target: ($result[0] | {toolkit, browser_libraries} + {programs: ($digests | {target, panel})}),
  native: {extensions: $provenance.x_server.extensions,
    programs: ($digests | {"xinput-send", xshot, xa11y, xselection, Xvfb})},
  displays: $provenance.x_server.screens,
  accessibility: {self_reported: true, window: $nodes[0], entry: $nodes[1], button: $nodes[2]},
  occlusion: {refusals: $refusals, events_while_occluded: $events,
    occluder_exited: ($exited[0].window_title == "Occluder exited")},
  captures: $captures,
  actions: ($log | map(select(.outcome and .action != "wait")
    | {action, outcome, error, anchored: ($anchored[.attempt_id // ""] // false)})),
  transaction: {expected: {source_sha256: $source, pasted_sha256: $value, clipboard_sha256: $value},
    observed: ($result[0] | {source_sha256, pasted_sha256, clipboard_sha256})},
  pixels: {files_searched: $searched, files_with_raw_pixels: $raw},
  retention: {milliseconds: $provenance.configuration.retention_ms, pictures_left: $left, expired: $verdict[0].expired},
  cleanup: $run[0].cleanup,
  sources: ($sources | split("\n") | map(split("  ") | {(.[1]): .[0]}) | add)
}
