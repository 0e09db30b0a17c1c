<clip version="1" name="grab" rig="hand.glb">
  <keyframe duration="0.07">
    <joint name="Palm" translation="0 0.06 0" rotation="0.06994 0 0 0.99755"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.00069 0.77324 -0.06338 0.63094"/>
    <joint name="Thumb2" rotation="0.58753 0 0 0.8092"/>
    <joint name="Thumb3" rotation="0.1875 0 0 0.98226"/>
    <joint name="Index1" rotation="-0.07265 0.2829 0.00106 0.9564"/>
    <joint name="Index2" rotation="0.57235 0 0 0.82001"/>
    <joint name="Index3" rotation="0.30175 0 0 0.95339"/>
    <joint name="Middle1" rotation="-0.09858 0.0243 0.00191 0.99483"/>
    <joint name="Middle2" rotation="0.57697 0 0 0.81676"/>
    <joint name="Middle3" rotation="0.35489 0 0 0.93491"/>
    <joint name="Ring1" rotation="-0.075 -0.2295 -0.00154 0.97041"/>
    <joint name="Ring2" rotation="0.57586 0 0 0.81755"/>
    <joint name="Ring3" rotation="0.31812 0 0 0.94805"/>
    <joint name="Little1" rotation="0.01066 -0.65425 0.02425 0.75581"/>
    <joint name="Little2" rotation="0.58275 0 0 0.81265"/>
    <joint name="Little3" rotation="0.2088 0 0 0.97796"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0 0.06 0" rotation="0.06994 0 0.01295 0.99747"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.07398 0.6904 0.01632 0.71945"/>
    <joint name="Thumb2" rotation="0.58824 0 0 0.80869"/>
    <joint name="Thumb3" rotation="0.31394 0 0 0.94944"/>
    <joint name="Index1" rotation="-0.16184 0.26637 0.01403 0.95008"/>
    <joint name="Index2" rotation="0.579 0 0 0.81533"/>
    <joint name="Index3" rotation="0.44015 0 0 0.89792"/>
    <joint name="Middle1" rotation="-0.09659 0.018 -0.00428 0.99515"/>
    <joint name="Middle2" rotation="0.57697 0 0 0.81677"/>
    <joint name="Middle3" rotation="0.35211 0 0 0.93596"/>
    <joint name="Ring1" rotation="-0.08107 -0.23509 -0.00898 0.96855"/>
    <joint name="Ring2" rotation="0.57455 0 0 0.81847"/>
    <joint name="Ring3" rotation="0.32425 0 0 0.94597"/>
    <joint name="Little1" rotation="-0.00264 -0.65558 0.01049 0.75505"/>
    <joint name="Little2" rotation="0.58037 0 0 0.81436"/>
    <joint name="Little3" rotation="0.22693 0 0 0.97391"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="5e-05 0.05996 3e-05" rotation="0.07012 0 0.0366 0.99687"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.16218 0.52795 0.13902 0.82197"/>
    <joint name="Thumb2" rotation="0.49118 0 0 0.87106"/>
    <joint name="Thumb3" rotation="0.40254 0 0 0.9154"/>
    <joint name="Index1" rotation="-0.33491 0.22082 0.05799 0.91417"/>
    <joint name="Index2" rotation="0.60128 0 0 0.79904"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.09389 0.00624 -0.01578 0.99544"/>
    <joint name="Middle2" rotation="0.57696 0 0 0.81677"/>
    <joint name="Middle3" rotation="0.34811 0 0 0.93745"/>
    <joint name="Ring1" rotation="-0.09295 -0.24527 -0.02272 0.96472"/>
    <joint name="Ring2" rotation="0.57207 0 0 0.82021"/>
    <joint name="Ring3" rotation="0.33606 0 0 0.94184"/>
    <joint name="Little1" rotation="-0.02686 -0.65745 -0.01471 0.75288"/>
    <joint name="Little2" rotation="0.57553 0 0 0.81778"/>
    <joint name="Little3" rotation="0.25853 0 0 0.966"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0.00139 0.05881 0.00099" rotation="0.07586 0 0.03806 0.99639"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.18336 0.48347 0.17309 0.83826"/>
    <joint name="Thumb2" rotation="0.35382 0 0 0.93531"/>
    <joint name="Thumb3" rotation="0.44138 0 0 0.89732"/>
    <joint name="Index1" rotation="-0.46794 0.18535 0.104 0.85782"/>
    <joint name="Index2" rotation="0.63296 0 0 0.77418"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.10944 -0.0003 -0.02209 0.99375"/>
    <joint name="Middle2" rotation="0.57977 0 0 0.81478"/>
    <joint name="Middle3" rotation="0.37571 0 0 0.92674"/>
    <joint name="Ring1" rotation="-0.10743 -0.25183 -0.03354 0.9612"/>
    <joint name="Ring2" rotation="0.57246 0 0 0.81993"/>
    <joint name="Ring3" rotation="0.35885 0 0 0.93339"/>
    <joint name="Little1" rotation="-0.03538 -0.65973 -0.02674 0.75019"/>
    <joint name="Little2" rotation="0.57241 0 0 0.81997"/>
    <joint name="Little3" rotation="0.26729 0 0 0.96362"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0.00375 0.05679 0.00268" rotation="0.08596 0 0.00489 0.99629"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.21032 0.43167 0.2105 0.85154"/>
    <joint name="Thumb2" rotation="0.40609 0 0 0.91383"/>
    <joint name="Thumb3" rotation="0.44149 0 0 0.89727"/>
    <joint name="Index1" rotation="-0.48102 0.22789 0.11043 0.83934"/>
    <joint name="Index2" rotation="0.67861 0 0 0.7345"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.13936 0.00436 -0.01719 0.99008"/>
    <joint name="Middle2" rotation="0.5847 0 0 0.81125"/>
    <joint name="Middle3" rotation="0.42786 0 0 0.90385"/>
    <joint name="Ring1" rotation="-0.11394 -0.24944 -0.03303 0.9611"/>
    <joint name="Ring2" rotation="0.57701 0 0 0.81673"/>
    <joint name="Ring3" rotation="0.38022 0 0 0.9249"/>
    <joint name="Little1" rotation="-0.01392 -0.66163 -0.00998 0.74963"/>
    <joint name="Little2" rotation="0.5743 0 0 0.81864"/>
    <joint name="Little3" rotation="0.23558 0 0 0.97186"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0.006 0.05486 0.00428" rotation="0.09554 0 -0.03838 0.99469"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.23001 0.32456 0.25342 0.88178"/>
    <joint name="Thumb2" rotation="0.54721 0 0 0.83699"/>
    <joint name="Thumb3" rotation="0.23328 0 0 0.97241"/>
    <joint name="Index1" rotation="-0.40312 0.30779 0.17628 0.84361"/>
    <joint name="Index2" rotation="0.70769 0 0 0.70652"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.16697 0.01244 -0.00847 0.98585"/>
    <joint name="Middle2" rotation="0.58817 0 0 0.80874"/>
    <joint name="Middle3" rotation="0.47659 0 0 0.87913"/>
    <joint name="Ring1" rotation="-0.11332 -0.24301 -0.02605 0.96303"/>
    <joint name="Ring2" rotation="0.58257 0 0 0.81278"/>
    <joint name="Ring3" rotation="0.39303 0 0 0.91952"/>
    <joint name="Little1" rotation="0.01966 -0.66127 0.02011 0.74962"/>
    <joint name="Little2" rotation="0.57795 0 0 0.81607"/>
    <joint name="Little3" rotation="0.18361 0 0 0.983"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0.007 0.054 0.005" rotation="0.09977 0 -0.05986 0.99321"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.21904 0.27809 0.25413 0.90006"/>
    <joint name="Thumb2" rotation="0.58222 0 0 0.81303"/>
    <joint name="Thumb3" rotation="0.11702 0 0 0.99313"/>
    <joint name="Index1" rotation="-0.36031 0.3893 0.16328 0.83184"/>
    <joint name="Index2" rotation="0.70204 0 0 0.71214"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.17863 0.01639 -0.00409 0.98377"/>
    <joint name="Middle2" rotation="0.58889 0 0 0.80822"/>
    <joint name="Middle3" rotation="0.49852 0 0 0.86688"/>
    <joint name="Ring1" rotation="-0.11171 -0.23935 -0.02159 0.96424"/>
    <joint name="Ring2" rotation="0.58526 0 0 0.81085"/>
    <joint name="Ring3" rotation="0.39698 0 0 0.91783"/>
    <joint name="Little1" rotation="0.03753 -0.66015 0.03671 0.7493"/>
    <joint name="Little2" rotation="0.57964 0 0 0.81487"/>
    <joint name="Little3" rotation="0.15431 0 0 0.98802"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0.007 0.054 0.005" rotation="0.09977 0 -0.05986 0.99321"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.21904 0.27809 0.25413 0.90006"/>
    <joint name="Thumb2" rotation="0.58222 0 0 0.81303"/>
    <joint name="Thumb3" rotation="0.11702 0 0 0.99313"/>
    <joint name="Index1" rotation="-0.36031 0.3893 0.16328 0.83184"/>
    <joint name="Index2" rotation="0.70204 0 0 0.71214"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.17863 0.01639 -0.00409 0.98377"/>
    <joint name="Middle2" rotation="0.58889 0 0 0.80822"/>
    <joint name="Middle3" rotation="0.49852 0 0 0.86688"/>
    <joint name="Ring1" rotation="-0.11171 -0.23935 -0.02159 0.96424"/>
    <joint name="Ring2" rotation="0.58526 0 0 0.81085"/>
    <joint name="Ring3" rotation="0.39698 0 0 0.91783"/>
    <joint name="Little1" rotation="0.03753 -0.66015 0.03671 0.7493"/>
    <joint name="Little2" rotation="0.57964 0 0 0.81487"/>
    <joint name="Little3" rotation="0.15431 0 0 0.98802"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0.00648 0.05444 0.00463" rotation="0.09757 0 -0.05544 0.99368"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.22318 0.27564 0.26367 0.89705"/>
    <joint name="Thumb2" rotation="0.58396 0 0 0.81178"/>
    <joint name="Thumb3" rotation="0.10191 0 0 0.99479"/>
    <joint name="Index1" rotation="-0.37565 0.38666 0.16783 0.82536"/>
    <joint name="Index2" rotation="0.70036 0 0 0.71379"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.17357 0.01738 -0.00318 0.98466"/>
    <joint name="Middle2" rotation="0.58847 0 0 0.80852"/>
    <joint name="Middle3" rotation="0.48849 0 0 0.87257"/>
    <joint name="Ring1" rotation="-0.10952 -0.23837 -0.01993 0.96477"/>
    <joint name="Ring2" rotation="0.58462 0 0 0.81131"/>
    <joint name="Ring3" rotation="0.39211 0 0 0.91992"/>
    <joint name="Little1" rotation="0.03518 -0.65975 0.03544 0.74982"/>
    <joint name="Little2" rotation="0.57997 0 0 0.81464"/>
    <joint name="Little3" rotation="0.15954 0 0 0.98719"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0.00479 0.0559 0.00342" rotation="0.09036 0 -0.04095 0.99507"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.22977 0.26983 0.29465 0.88746"/>
    <joint name="Thumb2" rotation="0.60149 0 0 0.79888"/>
    <joint name="Thumb3" rotation="0.00055 0 0 1"/>
    <joint name="Index1" rotation="-0.41919 0.37806 0.18064 0.80543"/>
    <joint name="Index2" rotation="0.68835 0 0 0.72538"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.15589 0.02014 -0.00076 0.98757"/>
    <joint name="Middle2" rotation="0.5864 0 0 0.81002"/>
    <joint name="Middle3" rotation="0.45535 0 0 0.89031"/>
    <joint name="Ring1" rotation="-0.10176 -0.23544 -0.01469 0.96643"/>
    <joint name="Ring2" rotation="0.58244 0 0 0.81287"/>
    <joint name="Ring3" rotation="0.37512 0 0 0.92697"/>
    <joint name="Little1" rotation="0.0279 -0.6584 0.03171 0.75148"/>
    <joint name="Little2" rotation="0.58092 0 0 0.81396"/>
    <joint name="Little3" rotation="0.17531 0 0 0.98451"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0.00263 0.05774 0.00188" rotation="0.08119 0 -0.02254 0.99644"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.21699 0.26857 0.33447 0.87688"/>
    <joint name="Thumb2" rotation="0.55555 0 0 0.83148"/>
    <joint name="Thumb3" rotation="0 0 0 1"/>
    <joint name="Index1" rotation="-0.45802 0.36891 0.19195 0.78567"/>
    <joint name="Index2" rotation="0.65867 0 0 0.75243"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.13133 0.02266 0.00115 0.99108"/>
    <joint name="Middle2" rotation="0.58254 0 0 0.8128"/>
    <joint name="Middle3" rotation="0.4121 0 0 0.91114"/>
    <joint name="Ring1" rotation="-0.09062 -0.23234 -0.00848 0.96837"/>
    <joint name="Ring2" rotation="0.57954 0 0 0.81494"/>
    <joint name="Ring3" rotation="0.35135 0 0 0.93624"/>
    <joint name="Little1" rotation="0.01957 -0.65658 0.02783 0.75349"/>
    <joint name="Little2" rotation="0.5819 0 0 0.81326"/>
    <joint name="Little3" rotation="0.19228 0 0 0.98134"/>
  </keyframe>
  <keyframe duration="0.07">
    <joint name="Palm" translation="0.00078 0.05933 0.00056" rotation="0.0733 0 -0.00672 0.99729"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.20579 0.2862 0.33579 0.87349"/>
    <joint name="Thumb2" rotation="0.49606 0 0 0.86829"/>
    <joint name="Thumb3" rotation="0 0 0 1"/>
    <joint name="Index1" rotation="-0.47615 0.36391 0.19718 0.77587"/>
    <joint name="Index2" rotation="0.62009 0 0 0.78453"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.10862 0.02397 0.00185 0.99379"/>
    <joint name="Middle2" rotation="0.57868 0 0 0.81556"/>
    <joint name="Middle3" rotation="0.37247 0 0 0.92805"/>
    <joint name="Ring1" rotation="-0.07988 -0.23024 -0.00353 0.96984"/>
    <joint name="Ring2" rotation="0.57697 0 0 0.81677"/>
    <joint name="Ring3" rotation="0.32851 0 0 0.9445"/>
    <joint name="Little1" rotation="0.01319 -0.65495 0.0252 0.75514"/>
    <joint name="Little2" rotation="0.58255 0 0 0.8128"/>
    <joint name="Little3" rotation="0.20425 0 0 0.97892"/>
  </keyframe>
  <keyframe duration="0">
    <joint name="Palm" translation="0 0.06 0" rotation="0.06994 0 0 0.99755"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.19954 0.29716 0.32827 0.87414"/>
    <joint name="Thumb2" rotation="0.46348 0 0 0.88611"/>
    <joint name="Thumb3" rotation="0 0 0 1"/>
    <joint name="Index1" rotation="-0.47975 0.3628 0.19822 0.77391"/>
    <joint name="Index2" rotation="0.59997 0 0 0.80002"/>
    <joint name="Index3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Middle1" rotation="-0.09858 0.0243 0.00191 0.99483"/>
    <joint name="Middle2" rotation="0.57697 0 0 0.81676"/>
    <joint name="Middle3" rotation="0.35489 0 0 0.93491"/>
    <joint name="Ring1" rotation="-0.075 -0.2295 -0.00154 0.97041"/>
    <joint name="Ring2" rotation="0.57586 0 0 0.81755"/>
    <joint name="Ring3" rotation="0.31812 0 0 0.94805"/>
    <joint name="Little1" rotation="0.01066 -0.65425 0.02425 0.75581"/>
    <joint name="Little2" rotation="0.58275 0 0 0.81265"/>
    <joint name="Little3" rotation="0.2088 0 0 0.97796"/>
  </keyframe>
  <event name="touch" time="0.462"/>
</clip>
