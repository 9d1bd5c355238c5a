"""Watching and editing a pattern: in a browser, a notebook or the terminal. Private.

page/                 the JavaScript, which sends requests and draws the replies
server, widget        carry those messages over a WebSocket, or a notebook's channel
session, wire         answer them, and define their format
editor, state, jobs   run actions in turn on an immutable state, with undo
replaying             makes an edit again, on top of an earlier one
actions/              the actions, which use `transfer`, `turning` and `picking`
frames, sketch, overlays, charts, reports    what the page draws
recovery              keeps unsaved edits when the server stops
terminal              the terminal view, which needs no page
"""
