<?xml version="1.0" encoding="utf-8"?>
<model about="urn:tableside:lighthouse"
       xmlns="http://www.cs.wpi.edu/~rich/d4g"
       xmlns:t="http://www.cs.wpi.edu/~rich/cetask/cea-2018-ext">

  <!-- The whole night. -->
  <t:task id="SaveTheBoat">
    <t:subtasks id="night">
      <t:step name="alarm" task="Alarm"/>
      <t:step name="enter" task="GetIn"/>
      <t:step name="ready" task="ReadyLamp"/>
      <t:step name="light" task="LightLamp"/>
      <t:step name="signal" task="Signal"/>
    </t:subtasks>
  </t:task>

  <agent id="Alarm" text="The light's out, the door's blown shut with the key inside, and that's the mail boat off the point."/>

  <!-- One obstacle, three ways past it, and one that fails. -->
  <t:task id="GetIn">
    <t:postcondition sufficient="true">world.holds("open")</t:postcondition>
    <t:subtasks id="key">
      <t:step name="hook" task="PickUp"/>
      <t:step name="fish" task="Fish"/>
      <t:step name="unlock" task="Unlock"/>
      <t:binding slot="$hook.thing" value="'boathook'"/>
    </t:subtasks>
    <t:subtasks id="window">
      <t:step name="ladder" task="PickUp"/>
      <t:step name="lean" task="Lean"/>
      <t:step name="grumble" task="Grumble"/>
      <t:step name="climb" task="Climb"/>
      <t:step name="unbolt" task="Unbolt"/>
      <t:binding slot="$ladder.thing" value="'ladder'"/>
    </t:subtasks>
    <t:subtasks id="hinges">
      <t:step name="mallet" task="PickUp"/>
      <t:step name="brace" task="Brace"/>
      <t:step name="unpin" task="Unpin"/>
      <t:binding slot="$mallet.thing" value="'mallet'"/>
    </t:subtasks>
    <t:subtasks id="force">
      <t:step name="shove" task="Shove"/>
    </t:subtasks>
  </t:task>

  <agent id="Grumble" text="Hold it steady. Seventy-one years old, and going in by the window."/>

  <!-- In either order. -->
  <t:task id="ReadyLamp">
    <t:subtasks id="oil_and_wick" ordered="false">
      <t:step name="trim" task="Trim"/>
      <t:step name="can" task="PickUp"/>
      <t:step name="fill" task="Fill" requires="can"/>
      <t:binding slot="$can.thing" value="'oil_can'"/>
    </t:subtasks>
  </t:task>

  <!-- The matches are damp, so this goal is tried again. -->
  <t:task id="LightLamp">
    <t:postcondition sufficient="true">world.holds("lit")</t:postcondition>
    <t:subtasks id="matches">
      <t:step name="box" task="PickUp"/>
      <t:step name="strike" task="Strike"/>
      <t:binding slot="$box.thing" value="'matchbox'"/>
    </t:subtasks>
    <t:subtasks id="pipe">
      <t:step name="puff" task="Puff"/>
      <t:step name="kindle" task="Kindle"/>
    </t:subtasks>
  </t:task>

  <agent id="Puff" text="{world.holds('on.matchbox') ? 'Those matches are pulp anyway.' : 'Damp, every one.'} Stand back. This pipe hasn't been out in forty years."/>

  <agent id="Signal" text="Now they have to know which light this is. How many flashes?">
    <user id="two" text="Two flashes.">
      <agent text="Two is the harbour. They'd sail straight into us. It's on the chart."><agent ref="Signal"/></agent>
    </user>
    <user id="three" text="Three flashes.">
      <agent text="Three it is."><do task="Flash"><agent text="There, she's coming about. You'll make a keeper yet."/></do></agent>
    </user>
    <user id="four" text="Four flashes.">
      <agent text="There's no four on this coast. Look at the chart."><agent ref="Signal"/></agent>
    </user>
  </agent>

  <!-- Small talk, which interrupts whatever is under way. -->
  <user id="Passengers" text="Who's on that boat?|Is anybody you know aboard?" precondition="!world.holds('lit')">
    <agent text="Four hands, the post, and my sister, who has never yet forgiven me anything.">
      <user text="Then we'd better hurry."/>
      <user text="What hasn't she forgiven?"><agent text="Ask me when she's ashore."/></user>
    </agent>
  </user>

  <!-- What each of them can do. -->
  <t:task id="PickUp">
    <t:input name="thing" type="string"/>
    <t:binding slot="$this.external" value="true"/>
    <t:postcondition sufficient="true">!world.holds("on.$thing!$spot &amp; place.$spot", {thing: $this.thing})</t:postcondition>
  </t:task>
  <t:task id="Shove">
    <t:binding slot="$this.external" value="true"/>
    <t:postcondition>world.holds("open")</t:postcondition>
  </t:task>
  <t:task id="Strike">
    <t:binding slot="$this.external" value="true"/>
    <t:postcondition>world.holds("lit")</t:postcondition>
  </t:task>
  <t:task id="Fish">
    <t:binding slot="$this.external" value="true"/>
    <t:postcondition sufficient="true">world.holds("fished")</t:postcondition>
  </t:task>
  <t:task id="Lean">
    <t:binding slot="$this.external" value="true"/>
    <t:postcondition sufficient="true">world.holds("looks.window!ladder")</t:postcondition>
  </t:task>
  <t:task id="Unlock"><t:binding slot="$this.external" value="true"/></t:task>
  <t:task id="Unpin"><t:binding slot="$this.external" value="true"/></t:task>
  <t:task id="Fill"><t:binding slot="$this.external" value="true"/></t:task>
  <t:task id="Flash"><t:binding slot="$this.external" value="true"/></t:task>
  <t:task id="Climb"><t:binding slot="$this.external" value="false"/></t:task>
  <t:task id="Unbolt"><t:binding slot="$this.external" value="false"/></t:task>
  <t:task id="Brace"><t:binding slot="$this.external" value="false"/></t:task>
  <t:task id="Trim"><t:binding slot="$this.external" value="false"/></t:task>
  <t:task id="Kindle"><t:binding slot="$this.external" value="false"/></t:task>
</model>
