<clip version="1" name="walk" rig="hand.glb">
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06 0" rotation="0.06994 0 0 0.99755"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.00998 0.75769 -0.06924 0.64886"/>
    <joint name="Thumb2" rotation="0.5901 0 0 0.80733"/>
    <joint name="Thumb3" rotation="0.19702 0 0 0.9804"/>
    <joint name="Index1" rotation="-0.02266 0.33163 0.04117 0.94224"/>
    <joint name="Index2" rotation="0.61872 0 0 0.78562"/>
    <joint name="Index3" rotation="0.39108 0 0 0.92036"/>
    <joint name="Middle1" rotation="-0.0974 0.02104 -0.00056 0.99502"/>
    <joint name="Middle2" rotation="0.53397 0 0 0.8455"/>
    <joint name="Middle3" rotation="0.19859 0 0 0.98008"/>
    <joint name="Ring1" rotation="-0.0607 -0.24557 -0.01399 0.96738"/>
    <joint name="Ring2" rotation="0.59611 0 0 0.8029"/>
    <joint name="Ring3" rotation="0.3644 0 0 0.93124"/>
    <joint name="Little1" rotation="-0.14907 -0.63193 -0.09259 0.7549"/>
    <joint name="Little2" rotation="0.59654 0 0 0.80259"/>
    <joint name="Little3" rotation="0.50501 0 0 0.86311"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06089 0.00373" rotation="0.06994 0 0.00813 0.99752"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.0124 0.77223 -0.07872 0.63032"/>
    <joint name="Thumb2" rotation="0.58794 0 0 0.80891"/>
    <joint name="Thumb3" rotation="0.16154 0 0 0.98687"/>
    <joint name="Index1" rotation="-0.11653 0.32966 0.07438 0.93392"/>
    <joint name="Index2" rotation="0.63912 0 0 0.76911"/>
    <joint name="Index3" rotation="0.52026 0 0 0.85401"/>
    <joint name="Middle1" rotation="-0.09327 0.01799 -0.00336 0.99547"/>
    <joint name="Middle2" rotation="0.54384 0 0 0.83919"/>
    <joint name="Middle3" rotation="0.23166 0 0 0.9728"/>
    <joint name="Ring1" rotation="-0.04817 -0.25744 -0.02427 0.96479"/>
    <joint name="Ring2" rotation="0.60449 0 0 0.79661"/>
    <joint name="Ring3" rotation="0.37561 0 0 0.92678"/>
    <joint name="Little1" rotation="-0.13169 -0.56077 -0.05098 0.81584"/>
    <joint name="Little2" rotation="0.5832 0 0 0.81233"/>
    <joint name="Little3" rotation="0.40869 0 0 0.91267"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06119 0.00747" rotation="0.06994 0 0.01485 0.99744"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.03464 0.78235 -0.08026 0.61668"/>
    <joint name="Thumb2" rotation="0.58583 0 0 0.81044"/>
    <joint name="Thumb3" rotation="0.13281 0 0 0.99114"/>
    <joint name="Index1" rotation="-0.19011 0.29921 0.06126 0.93305"/>
    <joint name="Index2" rotation="0.60529 0 0 0.79601"/>
    <joint name="Index3" rotation="0.56098 0 0 0.82783"/>
    <joint name="Middle1" rotation="-0.09154 0.01548 -0.0059 0.99566"/>
    <joint name="Middle2" rotation="0.55398 0 0 0.83253"/>
    <joint name="Middle3" rotation="0.26785 0 0 0.96346"/>
    <joint name="Ring1" rotation="-0.03742 -0.26888 -0.03558 0.96179"/>
    <joint name="Ring2" rotation="0.61361 0 0 0.78961"/>
    <joint name="Ring3" rotation="0.38991 0 0 0.92085"/>
    <joint name="Little1" rotation="-0.04663 -0.54863 0.02471 0.8344"/>
    <joint name="Little2" rotation="0.5698 0 0 0.82179"/>
    <joint name="Little3" rotation="0.19605 0 0 0.98059"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06071 0.0112" rotation="0.06994 0 0.019 0.99737"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.05051 0.7925 -0.07449 0.60319"/>
    <joint name="Thumb2" rotation="0.58387 0 0 0.81185"/>
    <joint name="Thumb3" rotation="0.11783 0 0 0.99303"/>
    <joint name="Index1" rotation="-0.21736 0.25991 0.03049 0.94036"/>
    <joint name="Index2" rotation="0.55928 0 0 0.82898"/>
    <joint name="Index3" rotation="0.49844 0 0 0.86693"/>
    <joint name="Middle1" rotation="-0.09376 0.01422 -0.00746 0.99547"/>
    <joint name="Middle2" rotation="0.56485 0 0 0.82519"/>
    <joint name="Middle3" rotation="0.30946 0 0 0.95091"/>
    <joint name="Ring1" rotation="-0.02894 -0.27944 -0.04765 0.95854"/>
    <joint name="Ring2" rotation="0.62416 0 0 0.78129"/>
    <joint name="Ring3" rotation="0.40913 0 0 0.91248"/>
    <joint name="Little1" rotation="-0.03986 -0.57619 0.03099 0.81575"/>
    <joint name="Little2" rotation="0.57068 0 0 0.82117"/>
    <joint name="Little3" rotation="0.19498 0 0 0.98081"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05975 0.01493" rotation="0.06994 0 0.01987 0.99735"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.06124 0.80265 -0.06282 0.58996"/>
    <joint name="Thumb2" rotation="0.58165 0 0 0.81344"/>
    <joint name="Thumb3" rotation="0.11187 0 0 0.99372"/>
    <joint name="Index1" rotation="-0.18444 0.22846 0.00759 0.95589"/>
    <joint name="Index2" rotation="0.5449 0 0 0.8385"/>
    <joint name="Index3" rotation="0.32473 0 0 0.94581"/>
    <joint name="Middle1" rotation="-0.09754 0.01462 -0.00753 0.9951"/>
    <joint name="Middle2" rotation="0.5766 0 0 0.81703"/>
    <joint name="Middle3" rotation="0.35209 0 0 0.93597"/>
    <joint name="Ring1" rotation="-0.14439 -0.2799 -0.08503 0.94529"/>
    <joint name="Ring2" rotation="0.65011 0 0 0.75984"/>
    <joint name="Ring3" rotation="0.55557 0 0 0.83147"/>
    <joint name="Little1" rotation="-0.04527 -0.60335 0.02646 0.79575"/>
    <joint name="Little2" rotation="0.57394 0 0 0.8189"/>
    <joint name="Little3" rotation="0.22617 0 0 0.97409"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05896 0.01867" rotation="0.06994 0 0.01731 0.9974"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.07001 0.81226 -0.05003 0.57691"/>
    <joint name="Thumb2" rotation="0.57835 0 0 0.81579"/>
    <joint name="Thumb3" rotation="0.10355 0 0 0.99462"/>
    <joint name="Index1" rotation="-0.0786 0.2242 -0.0266 0.97101"/>
    <joint name="Index2" rotation="0.52968 0 0 0.8482"/>
    <joint name="Index3" rotation="0.11984 0 0 0.99279"/>
    <joint name="Middle1" rotation="-0.09848 0.01669 -0.00591 0.99498"/>
    <joint name="Middle2" rotation="0.58897 0 0 0.80815"/>
    <joint name="Middle3" rotation="0.38806 0 0 0.92163"/>
    <joint name="Ring1" rotation="-0.24699 -0.25079 -0.07767 0.93277"/>
    <joint name="Ring2" rotation="0.63761 0 0 0.77036"/>
    <joint name="Ring3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Little1" rotation="-0.0422 -0.62672 0.02212 0.77779"/>
    <joint name="Little2" rotation="0.57743 0 0 0.81644"/>
    <joint name="Little3" rotation="0.24468 0 0 0.9696"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05886 0.0224" rotation="0.06994 0 0.01175 0.99748"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.07983 0.82084 -0.04123 0.56405"/>
    <joint name="Thumb2" rotation="0.57344 0 0 0.81925"/>
    <joint name="Thumb3" rotation="0.08182 0 0 0.99665"/>
    <joint name="Index1" rotation="-0.07536 0.23912 -0.02783 0.96766"/>
    <joint name="Index2" rotation="0.53736 0 0 0.84335"/>
    <joint name="Index3" rotation="0.15118 0 0 0.98851"/>
    <joint name="Middle1" rotation="-0.0932 0.02022 -0.00268 0.99544"/>
    <joint name="Middle2" rotation="0.60135 0 0 0.79899"/>
    <joint name="Middle3" rotation="0.41269 0 0 0.91087"/>
    <joint name="Ring1" rotation="-0.24298 -0.21671 -0.03939 0.9447"/>
    <joint name="Ring2" rotation="0.53992 0 0 0.84172"/>
    <joint name="Ring3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Little1" rotation="-0.02378 -0.64107 0.01596 0.76694"/>
    <joint name="Little2" rotation="0.58044 0 0 0.81431"/>
    <joint name="Little3" rotation="0.2435 0 0 0.9699"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05951 0.02613" rotation="0.06994 0 0.00415 0.99754"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.00417 0.82387 0.07239 0.56213"/>
    <joint name="Thumb2" rotation="0.58506 0 0 0.81099"/>
    <joint name="Thumb3" rotation="0.32215 0 0 0.94669"/>
    <joint name="Index1" rotation="-0.07952 0.25259 -0.02083 0.96407"/>
    <joint name="Index2" rotation="0.54516 0 0 0.83833"/>
    <joint name="Index3" rotation="0.19703 0 0 0.9804"/>
    <joint name="Middle1" rotation="-0.08129 0.02481 0.00192 0.99638"/>
    <joint name="Middle2" rotation="0.61302 0 0 0.79007"/>
    <joint name="Middle3" rotation="0.42612 0 0 0.90467"/>
    <joint name="Ring1" rotation="-0.20825 -0.19303 -0.01145 0.95877"/>
    <joint name="Ring2" rotation="0.54788 0 0 0.83656"/>
    <joint name="Ring3" rotation="0.34585 0 0 0.93829"/>
    <joint name="Little1" rotation="0.00254 -0.65429 0.01726 0.75605"/>
    <joint name="Little2" rotation="0.58249 0 0 0.81284"/>
    <joint name="Little3" rotation="0.22302 0 0 0.97481"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06049 0.02987" rotation="0.06994 0 -0.00415 0.99754"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.07276 0.79544 0.10702 0.59205"/>
    <joint name="Thumb2" rotation="0.59892 0 0 0.80081"/>
    <joint name="Thumb3" rotation="0.44908 0 0 0.89349"/>
    <joint name="Index1" rotation="-0.07871 0.26502 -0.01155 0.96096"/>
    <joint name="Index2" rotation="0.55269 0 0 0.83338"/>
    <joint name="Index3" rotation="0.23182 0 0 0.97276"/>
    <joint name="Middle1" rotation="-0.06559 0.02993 0.00742 0.99737"/>
    <joint name="Middle2" rotation="0.62387 0 0 0.78153"/>
    <joint name="Middle3" rotation="0.43381 0 0 0.901"/>
    <joint name="Ring1" rotation="-0.08119 -0.1887 0.02472 0.97836"/>
    <joint name="Ring2" rotation="0.52774 0 0 0.8494"/>
    <joint name="Ring3" rotation="0.12644 0 0 0.99197"/>
    <joint name="Little1" rotation="0.03245 -0.6662 0.02258 0.74472"/>
    <joint name="Little2" rotation="0.58371 0 0 0.81196"/>
    <joint name="Little3" rotation="0.19084 0 0 0.98162"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06114 0.0336" rotation="0.06994 0 -0.01175 0.99748"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.12583 0.74117 0.08503 0.65391"/>
    <joint name="Thumb2" rotation="0.60879 0 0 0.79333"/>
    <joint name="Thumb3" rotation="0.48355 0 0 0.87532"/>
    <joint name="Index1" rotation="-0.07779 0.27737 -0.00137 0.95761"/>
    <joint name="Index2" rotation="0.56048 0 0 0.82817"/>
    <joint name="Index3" rotation="0.26567 0 0 0.96406"/>
    <joint name="Middle1" rotation="-0.05018 0.03485 0.01315 0.99805"/>
    <joint name="Middle2" rotation="0.63475 0 0 0.77272"/>
    <joint name="Middle3" rotation="0.44225 0 0 0.89689"/>
    <joint name="Ring1" rotation="-0.06277 -0.19298 0.02835 0.97878"/>
    <joint name="Ring2" rotation="0.53691 0 0 0.84364"/>
    <joint name="Ring3" rotation="0.1354 0 0 0.99079"/>
    <joint name="Little1" rotation="0.06034 -0.67737 0.02643 0.73268"/>
    <joint name="Little2" rotation="0.58456 0 0 0.81135"/>
    <joint name="Little3" rotation="0.15976 0 0 0.98716"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06104 0.03733" rotation="0.06994 0 -0.01731 0.9974"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.10504 0.6621 0.0584 0.73971"/>
    <joint name="Thumb2" rotation="0.6075 0 0 0.79432"/>
    <joint name="Thumb3" rotation="0.42034 0 0 0.90737"/>
    <joint name="Index1" rotation="-0.07885 0.28911 0.00985 0.95399"/>
    <joint name="Index2" rotation="0.56916 0 0 0.82223"/>
    <joint name="Index3" rotation="0.30297 0 0 0.953"/>
    <joint name="Middle1" rotation="-0.1617 0.03657 0.01932 0.98597"/>
    <joint name="Middle2" rotation="0.66066 0 0 0.75068"/>
    <joint name="Middle3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Ring1" rotation="-0.06482 -0.19811 0.0261 0.97769"/>
    <joint name="Ring2" rotation="0.547 0 0 0.83713"/>
    <joint name="Ring3" rotation="0.18408 0 0 0.98291"/>
    <joint name="Little1" rotation="0.08204 -0.68873 0.02411 0.71995"/>
    <joint name="Little2" rotation="0.58546 0 0 0.8107"/>
    <joint name="Little3" rotation="0.1407 0 0 0.99005"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06025 0.04107" rotation="0.06994 0 -0.01987 0.99735"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.04293 0.65149 -0.02417 0.75706"/>
    <joint name="Thumb2" rotation="0.59432 0 0 0.80423"/>
    <joint name="Thumb3" rotation="0.24629 0 0 0.9692"/>
    <joint name="Index1" rotation="-0.08035 0.2999 0.02131 0.95034"/>
    <joint name="Index2" rotation="0.57906 0 0 0.81528"/>
    <joint name="Index3" rotation="0.34124 0 0 0.93998"/>
    <joint name="Middle1" rotation="-0.26032 0.03312 0.01708 0.9648"/>
    <joint name="Middle2" rotation="0.64401 0 0 0.76502"/>
    <joint name="Middle3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Ring1" rotation="-0.07053 -0.20467 0.02109 0.97606"/>
    <joint name="Ring2" rotation="0.55728 0 0 0.83033"/>
    <joint name="Ring3" rotation="0.23691 0 0 0.97153"/>
    <joint name="Little1" rotation="0.09365 -0.70461 0.01755 0.70317"/>
    <joint name="Little2" rotation="0.58635 0 0 0.81006"/>
    <joint name="Little3" rotation="0.13478 0 0 0.99088"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05929 0.0448" rotation="0.06994 0 -0.019 0.99737"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.03546 0.6793 -0.0347 0.73219"/>
    <joint name="Thumb2" rotation="0.59267 0 0 0.80545"/>
    <joint name="Thumb3" rotation="0.2369 0 0 0.97153"/>
    <joint name="Index1" rotation="-0.07808 0.30962 0.03139 0.94713"/>
    <joint name="Index2" rotation="0.5899 0 0 0.80747"/>
    <joint name="Index3" rotation="0.37323 0 0 0.92774"/>
    <joint name="Middle1" rotation="-0.25613 0.0288 0.01069 0.96615"/>
    <joint name="Middle2" rotation="0.54387 0 0 0.83917"/>
    <joint name="Middle3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Ring1" rotation="-0.07616 -0.21293 0.01371 0.974"/>
    <joint name="Ring2" rotation="0.56769 0 0 0.82324"/>
    <joint name="Ring3" rotation="0.28653 0 0 0.95807"/>
    <joint name="Little1" rotation="0.09109 -0.73138 0.01496 0.6757"/>
    <joint name="Little2" rotation="0.5865 0 0 0.80995"/>
    <joint name="Little3" rotation="0.13285 0 0 0.99114"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05881 0.04853" rotation="0.06994 0 -0.01485 0.99744"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.03241 0.70631 -0.03923 0.70607"/>
    <joint name="Thumb2" rotation="0.59267 0 0 0.80545"/>
    <joint name="Thumb3" rotation="0.2415 0 0 0.9704"/>
    <joint name="Index1" rotation="-0.06797 0.31818 0.03837 0.94481"/>
    <joint name="Index2" rotation="0.60079 0 0 0.7994"/>
    <joint name="Index3" rotation="0.39256 0 0 0.91973"/>
    <joint name="Middle1" rotation="-0.22899 0.02549 0.00664 0.97307"/>
    <joint name="Middle2" rotation="0.54974 0 0 0.83533"/>
    <joint name="Middle3" rotation="0.35919 0 0 0.93326"/>
    <joint name="Ring1" rotation="-0.07723 -0.22276 0.00495 0.9718"/>
    <joint name="Ring2" rotation="0.57791 0 0 0.8161"/>
    <joint name="Ring3" rotation="0.32512 0 0 0.94567"/>
    <joint name="Little1" rotation="-0.01916 -0.75224 -0.08302 0.65335"/>
    <joint name="Little2" rotation="0.6021 0 0 0.79842"/>
    <joint name="Little3" rotation="0.37488 0 0 0.92707"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05911 0.05227" rotation="0.06994 0 -0.00813 0.99752"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.02331 0.73284 -0.05166 0.67804"/>
    <joint name="Thumb2" rotation="0.59181 0 0 0.80608"/>
    <joint name="Thumb3" rotation="0.22707 0 0 0.97388"/>
    <joint name="Index1" rotation="-0.04865 0.32549 0.04135 0.94339"/>
    <joint name="Index2" rotation="0.6106 0 0 0.79194"/>
    <joint name="Index3" rotation="0.39705 0 0 0.9178"/>
    <joint name="Middle1" rotation="-0.1137 0.02379 0.00206 0.99323"/>
    <joint name="Middle2" rotation="0.52457 0 0 0.85137"/>
    <joint name="Middle3" rotation="0.18721 0 0 0.98232"/>
    <joint name="Ring1" rotation="-0.07162 -0.23382 -0.00435 0.96963"/>
    <joint name="Ring2" rotation="0.58744 0 0 0.80927"/>
    <joint name="Ring3" rotation="0.34988 0 0 0.93679"/>
    <joint name="Little1" rotation="-0.08051 -0.68705 -0.13603 0.70921"/>
    <joint name="Little2" rotation="0.60629 0 0 0.79525"/>
    <joint name="Little3" rotation="0.49025 0 0 0.87158"/>
  </keyframe>
  <keyframe duration="0">
    <joint name="Palm" translation="0 0.06 0.056" rotation="0.06994 0 0 0.99755"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.00998 0.75769 -0.06924 0.64886"/>
    <joint name="Thumb2" rotation="0.5901 0 0 0.80733"/>
    <joint name="Thumb3" rotation="0.19702 0 0 0.9804"/>
    <joint name="Index1" rotation="-0.02266 0.33163 0.04117 0.94224"/>
    <joint name="Index2" rotation="0.61872 0 0 0.78562"/>
    <joint name="Index3" rotation="0.39108 0 0 0.92036"/>
    <joint name="Middle1" rotation="-0.0974 0.02104 -0.00056 0.99502"/>
    <joint name="Middle2" rotation="0.53397 0 0 0.8455"/>
    <joint name="Middle3" rotation="0.19859 0 0 0.98008"/>
    <joint name="Ring1" rotation="-0.0607 -0.24557 -0.01399 0.96738"/>
    <joint name="Ring2" rotation="0.59611 0 0 0.8029"/>
    <joint name="Ring3" rotation="0.3644 0 0 0.93124"/>
    <joint name="Little1" rotation="-0.14907 -0.63193 -0.09259 0.7549"/>
    <joint name="Little2" rotation="0.59654 0 0 0.80259"/>
    <joint name="Little3" rotation="0.50501 0 0 0.86311"/>
  </keyframe>
</clip>
