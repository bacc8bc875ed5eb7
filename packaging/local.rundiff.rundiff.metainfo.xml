<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- The project has no domain, and so no home page and no address for screenshots. -->
  <id>local.rundiff.rundiff</id>
  <name>Rundiff</name>
  <summary>Find where two training runs diverge</summary>
  <summary xml:lang="de">Finden, wo zwei Trainingsläufe auseinandergehen</summary>
  <summary xml:lang="zh_CN">找出两次训练从何处开始分歧</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <developer id="local.rundiff">
    <name>The Rundiff project</name>
  </developer>
  <description>
    <p>
      Rundiff says whether two machine-learning training runs really differ, finds the step, phase and module where
      they diverge, names the cause, and reruns with one setting changed to prove it.
    </p>
    <p>It reads TensorBoard, W&amp;B, MLflow, table and text logs, and traces PyTorch scripts without changing them.</p>
  </description>
  <launchable type="desktop-id">rundiff.desktop</launchable>
  <provides>
    <binary>rundiff</binary>
    <binary>rundiff-gui</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
