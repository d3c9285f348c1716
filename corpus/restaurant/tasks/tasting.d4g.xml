<?xml version="1.0" encoding="utf-8"?>
<!-- A blind tasting. It interrupts the dinner, and hands back to the corpus with an offer that a plain yes takes up. -->
<model about="urn:tableside:restaurant:tasting"
       xmlns="http://www.cs.wpi.edu/~rich/d4g"
       xmlns:t="http://www.cs.wpi.edu/~rich/cetask/cea-2018-ext">

  <t:script init="true">
    var tasting = {
      wines: {
        red_wine: {grape: "merlot", notes: "plums, and a little oak"},
        white_wine: {grape: "chardonnay", notes: "apples, and a little butter"},
      },
      open() {
        return Object.keys(this.wines).filter((item) => world.holds("kind.$item &amp; @suits", {item}));
      },
      pour() {
        const open = this.open();
        this.wine = open[Math.floor(Math.random() * open.length)];
        this.notes = this.wines[this.wine].notes;
        this.grape = this.wines[this.wine].grape;
      },
      price() {
        return world.get("kind.$item.price", {item: this.wine});
      },
    };
  </t:script>

  <user id="Tasting" text="Could I do a wine tasting?|May I taste a wine first?|Can I sample one of your wines?|Could I try a sip of the wine?"
        precondition="!tasting.wine &amp;&amp; world.holds('sitting.customer &amp; @browsing') &amp;&amp; tasting.open().length > 0"
        eval="tasting.pour()">
    <agent id="pour_blind" text="Only if you'll play. Close your eyes and have a sip: {tasting.notes}. Red or white?">
      <user id="guess_red" text="It's the red.|Red.|Red wine.|The merlot." eval="tasting.guess = 'red_wine'">
        <do task="_Reveal"/>
      </user>
      <user id="guess_white" text="It's the white.|White.|White wine.|The chardonnay." eval="tasting.guess = 'white_wine'">
        <do task="_Reveal"/>
      </user>
      <user id="guess_nothing" text="I have no idea.|I don't know.|I can't tell.|I give up.">
        <do task="_Reveal"/>
      </user>
    </agent>
  </user>

  <agent id="_Reveal"
         text="{tasting.guess == tasting.wine ? 'Well tasted!' : 'Most people miss it.'} That was our {tasting.grape}, at {tasting.price()} dollars. Shall I bring you a glass?"
         eval="world.apply('topic!$wine, offer!$wine, question!offer', {wine: tasting.wine})"/>
</model>
