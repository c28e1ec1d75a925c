<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fourfold">
    <comment>Fourfold project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="fourfold"/>
    <glob pattern="*.fourfold"/>
  </mime-type>
</mime-info>
