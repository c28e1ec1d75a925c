"""The sidebar and the tabs. They talk to the document, never to each other."""
