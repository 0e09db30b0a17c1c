<clip version="1" name="idle" rig="hand.glb">
  <keyframe duration="0.25">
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
  <keyframe duration="0.25">
    <joint name="Palm" translation="0.00141 0.062 0" rotation="0.06994 0 0.0106 0.99749"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.02268 0.77291 -0.08892 0.62784"/>
    <joint name="Thumb2" rotation="0.59053 0 0 0.80701"/>
    <joint name="Thumb3" rotation="0.15243 0 0 0.98831"/>
    <joint name="Index1" rotation="-0.05113 0.27319 -0.01627 0.96046"/>
    <joint name="Index2" rotation="0.57396 0 0 0.81888"/>
    <joint name="Index3" rotation="0.27106 0 0 0.96256"/>
    <joint name="Middle1" rotation="-0.08295 0.01263 -0.00976 0.99643"/>
    <joint name="Middle2" rotation="0.57538 0 0 0.81788"/>
    <joint name="Middle3" rotation="0.32939 0 0 0.94419"/>
    <joint name="Ring1" rotation="-0.0641 -0.23974 -0.00923 0.96867"/>
    <joint name="Ring2" rotation="0.57093 0 0 0.821"/>
    <joint name="Ring3" rotation="0.29032 0 0 0.95693"/>
    <joint name="Little1" rotation="0.0132 -0.65489 0.02479 0.7552"/>
    <joint name="Little2" rotation="0.57448 0 0 0.81852"/>
    <joint name="Little3" rotation="0.17145 0 0 0.98519"/>
  </keyframe>
  <keyframe duration="0.25">
    <joint name="Palm" translation="0.002 0.06 0" rotation="0.06994 0 0.01499 0.99744"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.0169 0.77499 -0.07934 0.62674"/>
    <joint name="Thumb2" rotation="0.59507 0 0 0.80367"/>
    <joint name="Thumb3" rotation="0.18759 0 0 0.98225"/>
    <joint name="Index1" rotation="-0.06314 0.26948 -0.0167 0.96079"/>
    <joint name="Index2" rotation="0.57716 0 0 0.81663"/>
    <joint name="Index3" rotation="0.29729 0 0 0.95479"/>
    <joint name="Middle1" rotation="-0.09661 0.00788 -0.01413 0.99519"/>
    <joint name="Middle2" rotation="0.57715 0 0 0.81664"/>
    <joint name="Middle3" rotation="0.35226 0 0 0.9359"/>
    <joint name="Ring1" rotation="-0.08053 -0.24407 -0.01805 0.96624"/>
    <joint name="Ring2" rotation="0.57141 0 0 0.82067"/>
    <joint name="Ring3" rotation="0.31652 0 0 0.94859"/>
    <joint name="Little1" rotation="-0.00429 -0.65672 0.00678 0.75409"/>
    <joint name="Little2" rotation="0.57392 0 0 0.81891"/>
    <joint name="Little3" rotation="0.20704 0 0 0.97833"/>
  </keyframe>
  <keyframe duration="0.25">
    <joint name="Palm" translation="0.00141 0.058 0" rotation="0.06994 0 0.0106 0.99749"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.00189 0.77585 -0.06077 0.62799"/>
    <joint name="Thumb2" rotation="0.59518 0 0 0.80359"/>
    <joint name="Thumb3" rotation="0.2205 0 0 0.97539"/>
    <joint name="Index1" rotation="-0.08043 0.27361 -0.00668 0.95845"/>
    <joint name="Index2" rotation="0.57756 0 0 0.81635"/>
    <joint name="Index3" rotation="0.32498 0 0 0.94572"/>
    <joint name="Middle1" rotation="-0.11113 0.01275 -0.00911 0.99368"/>
    <joint name="Middle2" rotation="0.57879 0 0 0.81548"/>
    <joint name="Middle3" rotation="0.37559 0 0 0.92679"/>
    <joint name="Ring1" rotation="-0.09343 -0.23985 -0.01727 0.96615"/>
    <joint name="Ring2" rotation="0.57449 0 0 0.81851"/>
    <joint name="Ring3" rotation="0.34245 0 0 0.93953"/>
    <joint name="Little1" rotation="-0.01263 -0.65697 -0.00079 0.75381"/>
    <joint name="Little2" rotation="0.57855 0 0 0.81565"/>
    <joint name="Little3" rotation="0.24132 0 0 0.97045"/>
  </keyframe>
  <keyframe duration="0.25">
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
  <keyframe duration="0.25">
    <joint name="Palm" translation="-0.00141 0.062 0" rotation="0.06994 0 -0.0106 0.99749"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.00028 0.77057 -0.06653 0.63388"/>
    <joint name="Thumb2" rotation="0.57989 0 0 0.8147"/>
    <joint name="Thumb3" rotation="0.1514 0 0 0.98847"/>
    <joint name="Index1" rotation="-0.19818 0.2909 0.0552 0.93437"/>
    <joint name="Index2" rotation="0.56908 0 0 0.82229"/>
    <joint name="Index3" rotation="0.51144 0 0 0.85932"/>
    <joint name="Middle1" rotation="-0.08609 0.03593 0.01277 0.99556"/>
    <joint name="Middle2" rotation="0.57496 0 0 0.81818"/>
    <joint name="Middle3" rotation="0.33291 0 0 0.94296"/>
    <joint name="Ring1" rotation="-0.05646 -0.2189 0.01427 0.97401"/>
    <joint name="Ring2" rotation="0.57694 0 0 0.81679"/>
    <joint name="Ring3" rotation="0.29178 0 0 0.95649"/>
    <joint name="Little1" rotation="0.0347 -0.65075 0.04986 0.75686"/>
    <joint name="Little2" rotation="0.58628 0 0 0.81011"/>
    <joint name="Little3" rotation="0.17266 0 0 0.98498"/>
  </keyframe>
  <keyframe duration="0.25">
    <joint name="Palm" translation="-0.002 0.06 0" rotation="0.06994 0 -0.01499 0.99744"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.01487 0.7711 -0.04765 0.63475"/>
    <joint name="Thumb2" rotation="0.57957 0 0 0.81492"/>
    <joint name="Thumb3" rotation="0.18612 0 0 0.98253"/>
    <joint name="Index1" rotation="-0.08238 0.29609 0.01834 0.95142"/>
    <joint name="Index2" rotation="0.56728 0 0 0.82352"/>
    <joint name="Index3" rotation="0.30487 0 0 0.95239"/>
    <joint name="Middle1" rotation="-0.101 0.04072 0.01794 0.99389"/>
    <joint name="Middle2" rotation="0.57651 0 0 0.81709"/>
    <joint name="Middle3" rotation="0.35699 0 0 0.93411"/>
    <joint name="Ring1" rotation="-0.0698 -0.21476 0.01544 0.97405"/>
    <joint name="Ring2" rotation="0.5801 0 0 0.81454"/>
    <joint name="Ring3" rotation="0.31865 0 0 0.94787"/>
    <joint name="Little1" rotation="0.0261 -0.65144 0.04232 0.75707"/>
    <joint name="Little2" rotation="0.59114 0 0 0.80657"/>
    <joint name="Little3" rotation="0.20891 0 0 0.97794"/>
  </keyframe>
  <keyframe duration="0.25">
    <joint name="Palm" translation="-0.00141 0.058 0" rotation="0.06994 0 -0.0106 0.99749"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.02063 0.77269 -0.03835 0.63329"/>
    <joint name="Thumb2" rotation="0.58388 0 0 0.81184"/>
    <joint name="Thumb3" rotation="0.21945 0 0 0.97562"/>
    <joint name="Index1" rotation="-0.09391 0.29227 0.01825 0.95154"/>
    <joint name="Index2" rotation="0.5704 0 0 0.82136"/>
    <joint name="Index3" rotation="0.32977 0 0 0.94406"/>
    <joint name="Middle1" rotation="-0.11421 0.0359 0.01372 0.99271"/>
    <joint name="Middle2" rotation="0.5783 0 0 0.81583"/>
    <joint name="Middle3" rotation="0.37878 0 0 0.92549"/>
    <joint name="Ring1" rotation="-0.08591 -0.21924 0.00659 0.97186"/>
    <joint name="Ring2" rotation="0.58078 0 0 0.81406"/>
    <joint name="Ring3" rotation="0.34411 0 0 0.93893"/>
    <joint name="Little1" rotation="0.00885 -0.65362 0.02439 0.75638"/>
    <joint name="Little2" rotation="0.59113 0 0 0.80658"/>
    <joint name="Little3" rotation="0.24273 0 0 0.97009"/>
  </keyframe>
  <keyframe duration="0">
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
</clip>
