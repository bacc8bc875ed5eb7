<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en">
<context>
    <name>Report</name>
    <message numerus="yes">
        <source>%n more that are unlikely to matter</source>
        <translation>
            <numerusform>%n more that is unlikely to matter</numerusform>
            <numerusform>%n more that are unlikely to matter</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>Terminal</name>
    <message numerus="yes">
        <source>%1 failed after %n step(s), which are kept. %2</source>
        <translation>
            <numerusform>%1 failed after %n step, which is kept. %2</numerusform>
            <numerusform>%1 failed after %n steps, which are kept. %2</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 was cancelled after %n step(s), which are kept.</source>
        <translation>
            <numerusform>%1 was cancelled after %n step, which is kept.</numerusform>
            <numerusform>%1 was cancelled after %n steps, which are kept.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>rundiff::AppController</name>
    <message numerus="yes">
        <source>Import canceled after %n run(s).</source>
        <translation>
            <numerusform>Import canceled after %n run.</numerusform>
            <numerusform>Import canceled after %n runs.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Imported %n run(s).</source>
        <translation>
            <numerusform>Imported %n run.</numerusform>
            <numerusform>Imported %n runs.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>rundiff::CrosshairTooltip</name>
    <message numerus="yes">
        <source>and %n more</source>
        <translation>
            <numerusform>and %n more</numerusform>
            <numerusform>and %n more</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>rundiff::DiagnosisPane</name>
    <message numerus="yes">
        <source>and %n more</source>
        <translation>
            <numerusform>and %n more</numerusform>
            <numerusform>and %n more</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>rundiff::NoticeBar</name>
    <message numerus="yes">
        <source>%n message(s)</source>
        <translation>
            <numerusform>%n message</numerusform>
            <numerusform>%n messages</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>rundiff::RunsModel</name>
    <message numerus="yes">
        <source>%n run(s)</source>
        <translation>
            <numerusform>%n run</numerusform>
            <numerusform>%n runs</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>rundiff::RunsPane</name>
    <message numerus="yes">
        <source>Delete %n Run(s)</source>
        <translation>
            <numerusform>Delete %n Run</numerusform>
            <numerusform>Delete %n Runs</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Deleted %n run(s). Press %1 to undo.</source>
        <translation>
            <numerusform>Deleted %n run. Press %1 to undo.</numerusform>
            <numerusform>Deleted %n runs. Press %1 to undo.</numerusform>
        </translation>
    </message>
</context>
</TS>
